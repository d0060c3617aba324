"""The screens that open over the game. Their base class is in `view.stack`."""
