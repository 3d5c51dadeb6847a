apiVersion: v1
kind: Namespace
metadata:
  name: wiki
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: pages
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  TITLE: Our wiki
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: registry.example/wiki:2.0.1
          envFrom: [{configMapRef: {name: settings}}]
          volumeMounts: [{name: pages, mountPath: /pages}]
      volumes: [{name: pages, persistentVolumeClaim: {claimName: pages}}]
