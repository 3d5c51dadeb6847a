"""Turns a unit into the objects that it deploys."""
