apiVersion: krmfn.dev/v1alpha1
kind: Template
metadata:
  name: metrics
spec:
  params:
    type: object
    properties:
      port: {type: integer, default: 9090}
