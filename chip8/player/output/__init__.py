"""What the player makes of a machine's frames: colours, sound, screenshots and GIFs."""
