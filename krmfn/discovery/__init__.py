"""Finds the units that a repo, some paths or a stream of objects deploy."""
