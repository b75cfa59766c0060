"""What every simulation shares: random streams, stepping and the engine thread."""
