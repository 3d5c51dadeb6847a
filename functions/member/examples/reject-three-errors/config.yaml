apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: velo
spec:
  descripton: The bike shop
  quota:
    requests.memory: 1GB
    services.nodeports: "2"
