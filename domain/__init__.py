"""Pure rules: no Redis, Flask, clock or global random."""
