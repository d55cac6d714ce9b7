"""Read models that are made on request, for one viewer."""
