"""A match's life, for any game: seats, prompts, fair dice, secrecy and undo."""
