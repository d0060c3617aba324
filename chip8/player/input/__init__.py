"""From the keyboard, the mouse and gamepads to keypad keys and the player's commands."""
