"""Sentences, boards and charts, made from what a viewer may see."""
