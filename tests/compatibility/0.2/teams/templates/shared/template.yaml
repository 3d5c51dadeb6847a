apiVersion: krmfn.dev/v1alpha1
kind: Template
metadata:
  name: shared
spec:
  params: {type: object}
