"""Backups of all that cannot be made again: their file, taking one from a live store, and restoring it."""
