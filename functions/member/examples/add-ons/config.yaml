apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: velo
spec:
  addons: [monitoring, ingress, appproject]
  params:
    sourceRepos: [https://git.example/velo/shop.git]
