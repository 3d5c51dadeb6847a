apiVersion: krmfn.dev/v1alpha1
kind: Rules
metadata:
  name: classes
spec:
  allowed-hostnames: ["*.apps.example"]
  allowed-priority-classes: [standard]
  allowed-runtime-classes: [runc]
  allowed-external-ips: [192.0.2.0/24]
