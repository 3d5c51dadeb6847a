apiVersion: v1
kind: ConfigMap
metadata:
  name: everywhere
data:
  value: "1"
