apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: velo
spec:
  description: The bike shop
  template: ../../templates/shared
  owners: [{kind: Group, name: velo-devs}]
  addons: [listed]
  expires: "2999-12-31"
  namespaces:
    - {name: velo-dev, clusters: [dev]}
    - {name: velo-prod, clusters: [prod], quota: {requests.cpu: "2"}}
