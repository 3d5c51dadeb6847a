apiVersion: krmfn.dev/v1alpha1
kind: Validate
metadata:
  name: check
spec:
  strict: true
