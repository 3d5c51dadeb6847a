apiVersion: v1
kind: ConfigMap
metadata:
  name: draft
  namespace: shop
data:
  value: "1"
