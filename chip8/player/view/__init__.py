"""Drawing: from a `Scene` and screens to pixels. It imports nothing else of the player."""
