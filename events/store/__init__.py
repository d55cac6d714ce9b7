"""Redis itself: connections, every key's name, the store's format, replicas and backups."""
