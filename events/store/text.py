"""Stored text that no hash covers, such as a name."""


def text_of(stored: bytes) -> str:
    """A damaged byte spoils one character, and must not stop whoever reads it among many."""
    return stored.decode(errors="replace")
