apiVersion: krmfn.dev/v1alpha1
kind: Platform
metadata:
  name: main
spec:
  clusters:
    - {name: dev, capacity: {cpu: "16"}}
    - {name: prod, capacity: {cpu: "64"}, kubernetes: "1.33"}
  ceilings:
    requests.cpu: "4"
