"""What a warehouse holds, its headline scores, and whether its data can be trusted."""
