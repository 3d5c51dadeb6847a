other/extra.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: extra
  data:
    value: '2'
