"""What `board.html` is drawn with: its variables, and the templates that it includes."""
