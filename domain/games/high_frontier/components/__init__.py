"""The content pack's types."""
