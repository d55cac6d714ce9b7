"""What the board's templates need, worked out from a scene."""
