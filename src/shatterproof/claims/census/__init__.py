"""Claims about every class of some sizes. See docs/all-classes.md."""
