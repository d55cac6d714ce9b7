"""High Frontier: rockets, claims and factories across the Solar System."""
