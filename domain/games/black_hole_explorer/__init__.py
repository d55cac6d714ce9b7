"""Black Hole Explorer, a classroom game by the Harvard-Smithsonian Center for Astrophysics."""
