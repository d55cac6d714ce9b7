"""Seeded fuzzing of the readers of content packs and exports."""
