"""The YAML reader and writer. Unchanged text is preserved exactly."""
