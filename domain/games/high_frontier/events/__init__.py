"""What can happen in a match."""
