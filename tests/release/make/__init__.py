"""Makes the fixtures of a release, by using that release through its CLI and its API."""
