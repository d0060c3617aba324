"""What opens over the game. `stack` has the base class, and the rest are screens."""
