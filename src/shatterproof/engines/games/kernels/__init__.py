"""The compiled search of games. It reads only the flat tables of `layout.py`."""
