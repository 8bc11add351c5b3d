"""What a user types or saves, turned into classes and problems."""
