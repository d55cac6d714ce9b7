"""What can happen in a match. Each file has the events of the file of the same name in `rules/`."""
