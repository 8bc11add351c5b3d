"""What a claim means: classes, families and games, with no pruning. Standard library only."""
