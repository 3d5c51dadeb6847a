shop/settings.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    value: '2'
shop/web.yaml: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - name: main
          image: web:2
shop/api.yaml: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: api
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: api
    template:
      metadata:
        labels:
          app: api
      spec:
        containers:
        - name: main
          image: api:1
extra/extra.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: extra
  data:
    value: '2'
