apiVersion: krmfn.dev/v1alpha1
kind: Platform
metadata:
  name: main
spec:
  ceilings: {requests.cpu: "4"}
  exceptions:
    - {member: chor, rule: quota-key-locked, reason: A NodePort is planned., until: 2999-03-01}
  clusters:
    - {name: dev, kubernetes: "1.31", capacity: {cpu: "8", requests.storage: 100Gi}}
    - {name: prod, server: "https://prod.example", snapshot: clusters/prod.yaml}
  units:
    - {path: "legacy/*", cluster: dev, member: true, onRemoval: keep}
  ignore: ["samples/**"]
  crds: [crds/]
