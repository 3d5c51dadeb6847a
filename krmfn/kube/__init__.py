"""Kubernetes objects, schemas, quantities, patches, validation and admission."""
