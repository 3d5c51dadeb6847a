apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: velo
spec:
  owners: [{kind: Group, name: velo-devs}]
  namespaces:
    - {name: velo-dev, clusters: [dev], tier: small}
    - name: velo-prod
      clusters: [prod]
      quota: {requests.cpu: "3", limits.cpu: "6"}
      allow: [{from: velo-tools}]
    - {name: velo-tools}
