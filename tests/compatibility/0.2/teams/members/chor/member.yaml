apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: chor
spec:
  template: ../../templates/shared
