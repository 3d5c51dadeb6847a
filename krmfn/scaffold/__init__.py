"""Writes the files of a platform repo. It never overwrites a file."""
