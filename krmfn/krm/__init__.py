"""The KRM function protocol, by which kustomize and kpt call krmfn."""
