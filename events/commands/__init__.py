"""Everything that a player can change, with one function for each command."""
