"""Claims about every class of some sizes. See docs/reference/claims.md."""
