"""Blackout: Hong Kong, by Alexander Pfister. An unofficial version."""
