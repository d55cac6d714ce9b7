"""A match's log: its stored form, the hash chain, loading, appending, and hearing of appends."""
