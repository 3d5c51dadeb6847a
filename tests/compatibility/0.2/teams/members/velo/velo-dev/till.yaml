apiVersion: example.com/v1
kind: Till
metadata:
  name: front
spec:
  drawers: 1
