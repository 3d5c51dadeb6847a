"""The admission webhook."""

# The webhook skips these namespaces and its own, so that a cluster can always be repaired.
EXEMPT = ("kube-system", "kube-node-lease", "kube-public")
