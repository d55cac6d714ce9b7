"""Starter Game, a game for Turnstream."""
