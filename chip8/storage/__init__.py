"""Everything that is kept for the user. Each format has a version, and is written atomically."""
