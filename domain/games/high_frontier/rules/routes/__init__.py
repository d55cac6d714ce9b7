"""Route finding, for the flight plan and for the bot."""
