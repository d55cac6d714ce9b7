"""Read models that are kept in Redis, and follow the log from a checkpoint."""
