"""All the classes of a size: counting, listing and searching them. See docs/reference/claims.md."""
