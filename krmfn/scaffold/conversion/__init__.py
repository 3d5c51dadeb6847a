"""Turns folders of plain or kustomize manifests into Members that give the same objects."""
