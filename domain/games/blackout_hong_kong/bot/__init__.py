"""The standard bot."""
