"""The rules. Each module lists its legal actions, says why others are not, and yields their events."""
