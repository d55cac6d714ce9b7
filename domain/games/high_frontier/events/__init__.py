"""The stored facts of a match."""
