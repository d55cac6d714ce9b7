"""Matches followed live, as Server-Sent Events."""
