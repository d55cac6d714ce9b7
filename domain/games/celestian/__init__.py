"""Celestian: a contest for nine star systems, on two superimposed boards."""
