"""Parts that games may share: piles, turn order, standings, distances, shapes and words."""
