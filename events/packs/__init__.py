"""Content packs: those kept for stored matches, and those offered for new ones."""
