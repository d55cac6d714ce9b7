"""Accounts, groups and what people type, as they are read. `events.commands` changes them."""
