"""Offline analysis. Each function takes objects and returns a result; none reads or prints."""
