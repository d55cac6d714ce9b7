"""ULTRAMASSIVE, by Alex Greenberg and Jacob Phillips. An unofficial version."""
