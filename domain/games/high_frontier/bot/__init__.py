"""The standard bot. It has no memory, so it plans each decision afresh, from cached tables."""
