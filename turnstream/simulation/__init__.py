"""Matches played in process, with no store."""
