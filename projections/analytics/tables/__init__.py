"""The history as Parquet tables, and DuckDB over them. See docs/analytics.md."""
