"""Finds what the API server would refuse, and what it accepts but is likely a mistake."""
