"""Rules about a Platform's settings."""
