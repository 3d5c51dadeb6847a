apiVersion: v1
kind: ConfigMap
metadata:
  name: kept
data:
  value: "1"
