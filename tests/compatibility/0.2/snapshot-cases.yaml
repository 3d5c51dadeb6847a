# Each object, and the errors that it gets in the cluster of teams/clusters/prod.yaml.
- object: &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a, namespace: shop}
    spec: &replicas
      replicas: 3
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a}}
        spec: {containers: &containers [{name: a, image: "a:1"}]}
  errors: []
- object: {<<: *deployment, spec: {<<: *replicas, replicas: 4}}
  errors: [policy-denied]
- object: &pod
    apiVersion: v1
    kind: Pod
    metadata: {name: a, namespace: shop}
    spec: {containers: *containers, priorityClassName: high, runtimeClassName: runc}
  errors: []
- object: {<<: *pod, spec: {containers: *containers, priorityClassName: low}}
  errors: [not-admitted]
- object: {<<: *pod, spec: {containers: *containers, hostNetwork: true}}
  errors: [not-admitted]
- object: {<<: *pod, spec: {containers: [{name: a, image: "a:1", resources: {limits: {cpu: 2}}}]}}
  errors: [not-admitted]
- object: {<<: *pod, spec: {containers: *containers, hostnameOverride: a}}
  errors: [unknown-field]
- object: {apiVersion: v1, kind: Service, metadata: {name: a, namespace: shop}, spec: {ports: [{port: 80}]}}
  command: simulate
  errors: [not-admitted]
- object: {apiVersion: example.com/v1, kind: Workbench, metadata: {name: a, namespace: shop}, spec: {size: 0}}
  errors: [invalid-custom-resource]
