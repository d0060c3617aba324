"""The library: which games there are, their thumbnails, and the screen that shows them."""
