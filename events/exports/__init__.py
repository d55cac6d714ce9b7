"""A match as a file: the format, the verifier, and importing."""
