apiVersion: v1
kind: ConfigMap
metadata:
  name: kept
data:
  value: "1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: confirmed
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm
data:
  value: "1"
