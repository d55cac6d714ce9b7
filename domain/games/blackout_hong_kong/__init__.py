"""Blackout: Hong Kong. Each phase has a module that holds its actions, its events and its rules."""
