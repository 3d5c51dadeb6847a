apiVersion: krmfn.dev/v1alpha1
kind: Platform
metadata:
  name: main
spec:
  templates: ["templates/*", "builtin:hardened"]
  capacity: {cpu: "8", memory: 12G}
  overcommit: {limits: 4}
  ceilings: {requests.cpu: "2"}
  exceptions:
    - {member: velo, rule: quota-key-locked, reason: The till needs a NodePort., until: 2999-03-01}
  rules:
    allowed-hostnames: ["*.apps.example"]
    allowed-priority-classes: [standard]
    allowed-runtime-classes: [runc]
    allowed-external-ips: [192.0.2.0/24]
  severities:
    host-access: error
  overrides:
    - members: ["vel*"]
      ceilings: {requests.cpu: "4"}
      severities: {host-access: warning}
      rules: {no-latest-tag: true}
