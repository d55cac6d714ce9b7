"""What is added to the engine from outside: games, by their entry point, and owners' content packs."""
