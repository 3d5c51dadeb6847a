apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: velo
spec:
  externalIPs: [192.0.2.7]
  ports: [{port: 80}]
