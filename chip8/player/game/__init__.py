"""A game in play: running it, its past, its saves and the settings chosen for it."""
