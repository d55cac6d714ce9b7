"""The games that ship with Turnstream, a folder each."""
