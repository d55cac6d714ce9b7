"""Prompts, labels and refusals."""
