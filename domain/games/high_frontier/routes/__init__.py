"""Route finding, for the page and for the bots."""
