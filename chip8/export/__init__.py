"""What is made from a game: pictures, sound, its manual, and the verdict of a COSMAC VIP."""
