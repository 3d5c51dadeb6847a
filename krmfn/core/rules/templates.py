"""Rules about templates' parameters and add-ons."""
