# The marks by which `krmfn apply` knows its own.
apiVersion: v1
kind: Namespace
metadata:
  name: gemeinde
  labels: {krmfn.dev/set: member.gemeinde}
  annotations: {krmfn.dev/ownership: created}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: left-over
  namespace: gemeinde
  labels: {krmfn.dev/set: member.gemeinde}
