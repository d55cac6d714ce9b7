"""The heuristic of the standard bot. It has no memory, so it plans afresh from cached tables."""
