"""The write side: envelopes, the hash chain, the Redis store, and the one way to append."""
