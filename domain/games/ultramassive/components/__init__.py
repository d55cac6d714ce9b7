"""The content pack's types, and the pieces that it names."""
