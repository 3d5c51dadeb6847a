"""Platforms, templates, and what a member may do with them."""
