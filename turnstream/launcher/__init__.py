"""Runs a private Redis, the web server and the workers as supervised children."""
