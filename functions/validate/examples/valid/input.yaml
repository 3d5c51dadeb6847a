apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: velo
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: web
          image: registry.example/shop:1.4 # pinned
