"""Rules about turning folders into Members."""
