"""Calculations over finished matches: totals, statistics and figures, and the Parquet tables."""
