"""What a game must offer the engine, and the types that pass between the two."""
