"""Accounts, groups and what people type, which `events.commands` changes; presence; and the outbox."""
