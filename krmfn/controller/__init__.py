"""The controller that reconciles Member objects in a cluster."""
