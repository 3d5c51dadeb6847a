apiVersion: v1
kind: ConfigMap
metadata:
  name: member-${namespace}
  namespace: kube-public
  annotations:
    krmfn.dev/keep-namespace: "true"
data:
  team: ${member}
