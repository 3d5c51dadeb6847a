apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: team
  annotations:
    krmfn.dev/owners: "true"
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
