"""Rules about what reaches past a member's namespace."""
