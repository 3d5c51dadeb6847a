"""Reviews a pull request: what merging it would do, and whether to allow it."""
