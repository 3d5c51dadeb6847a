apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: velo
spec:
  addons: [appproject]
  params: {sourceRepos: ["https://git.example/velo.git"]}
  namespaces: [{name: velo-dev, tier: small}]
