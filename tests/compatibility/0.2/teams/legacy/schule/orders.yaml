apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
  namespace: schule
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
