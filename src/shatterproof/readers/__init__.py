"""One module per family that comes from a file. Its `read(path)` returns the class as data."""
