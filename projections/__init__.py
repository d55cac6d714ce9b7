"""Read models: a viewer's board, the history, exports and lists of matches."""
