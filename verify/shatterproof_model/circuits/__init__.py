"""Boolean circuits, and how a class is spelled in one."""
