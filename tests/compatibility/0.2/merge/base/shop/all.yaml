apiVersion: v1
kind: ConfigMap
metadata:
  name: updated
data:
  value: "1"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: deleted
data:
  value: "1"
---
apiVersion: v1
kind: Namespace
metadata:
  name: orphaned
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
---
apiVersion: v1
kind: Namespace
metadata:
  name: retired
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: replaced
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
