"""What can happen in a match. All of it is public."""
