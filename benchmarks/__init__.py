"""Measurements and long runs. None of this is installed."""
