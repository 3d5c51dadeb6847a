shop/settings.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    value: '2'
shop/templates/charted.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: charted
  data:
    value: '2'
