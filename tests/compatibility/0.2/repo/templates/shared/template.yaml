apiVersion: krmfn.dev/v1alpha1
kind: Template
metadata:
  name: shared
spec:
  params:
    type: object
    required: [centre]
    properties:
      centre: {type: string, pattern: "^[0-9]{4}$"}
      note: {type: string}
      dns:
        type: object
        properties:
          zone: {type: string, default: apps.example}
