"""The library's commands, each from a user's words to a result."""
