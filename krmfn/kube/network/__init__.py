"""Which connections NetworkPolicies allow."""
