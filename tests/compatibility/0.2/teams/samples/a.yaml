apiVersion: v1
kind: ConfigMap
metadata:
  name: sample
  namespace: nowhere
data:
  value: "1"
