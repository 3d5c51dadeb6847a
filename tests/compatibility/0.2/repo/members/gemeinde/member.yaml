apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: gemeinde
spec:
  template: builtin:hardened
  tier: small
  addons: [monitoring, ingress]
