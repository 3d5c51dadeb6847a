apiVersion: v1
kind: ConfigMap
metadata:
  name: updated
data:
  value: "2"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: created
data:
  value: "1"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: replaced
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: writer}
