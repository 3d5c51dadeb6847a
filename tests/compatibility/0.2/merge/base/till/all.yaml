apiVersion: v1
kind: ConfigMap
metadata:
  name: refused
data:
  value: "1"
immutable: true
