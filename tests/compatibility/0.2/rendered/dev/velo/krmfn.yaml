apiVersion: v1
kind: Namespace
metadata:
  name: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
  annotations:
    kubernetes.io/description: The bike shop
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: shared
    krmfn.dev/addons: '["listed"]'
    krmfn.dev/clusters: '["dev"]'
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: member
  namespace: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  hard:
    requests.cpu: "1"
    requests.memory: 1Gi
    limits.cpu: "2"
    limits.memory: 2Gi
    pods: "10"
    services.nodeports: "0"
    services.loadbalancers: "0"
    persistentvolumeclaims: "2"
---
apiVersion: v1
kind: LimitRange
metadata:
  name: member
  namespace: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  limits:
    - type: Container
      defaultRequest:
        cpu: 50m
        memory: 64Mi
      default:
        cpu: 250m
        memory: 128Mi
      max:
        cpu: "1"
        memory: 1Gi
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: member
  namespace: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  podSelector: {}
  policyTypes:
    - Ingress
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: owner
  namespace: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
rules:
  # Runs workloads.
  - apiGroups: [""]
    resources: [pods, pods/attach, pods/exec, pods/portforward, services]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [""]
    resources: [configmaps, secrets, persistentvolumeclaims, serviceaccounts]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [apps]
    resources: [deployments, deployments/scale, replicasets, statefulsets, statefulsets/scale]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # Sees why they fail.
  - apiGroups: [""]
    resources: [events, limitranges, namespaces, pods/log, resourcequotas]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: owner
  namespace: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: owner
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: velo-devs
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: member-velo-dev
  namespace: kube-public
  annotations:
    krmfn.dev/keep-namespace: "true"
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
data:
  team: velo
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {app: shop}
  namespace: velo-dev
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      securityContext: {runAsNonRoot: true}
      containers: [{name: shop, image: "registry.example/shop:1"}]
---
apiVersion: example.com/v1
kind: Till
metadata:
  name: front
  namespace: velo-dev
spec:
  drawers: 1
