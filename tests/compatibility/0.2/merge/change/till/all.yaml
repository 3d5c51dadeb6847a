apiVersion: v1
kind: ConfigMap
metadata:
  name: refused
data:
  value: "2"
immutable: true
