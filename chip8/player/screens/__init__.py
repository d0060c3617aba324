"""What opens over the game. `stack` has the base class, and each other file one screen."""
