"""Finds and reads templates, with their parameters, add-ons and tiers."""
