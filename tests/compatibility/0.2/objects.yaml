apiVersion: v1
kind: Namespace
metadata:
  name: gemeinde
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/audit: restricted
    pod-security.kubernetes.io/warn: restricted
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: builtin:hardened
    krmfn.dev/tier: small
    krmfn.dev/addons: '["monitoring", "ingress"]'
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: member
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
spec:
  hard:
    requests.cpu: "500m"
    requests.memory: 512Mi
    limits.cpu: "1"
    limits.memory: 1Gi
    pods: "5"
    services.nodeports: "0"
    services.loadbalancers: "0"
    persistentvolumeclaims: "2"
    requests.storage: 5Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: member
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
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
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
  egress:
    - to:
        - podSelector: {}
    # DNS is the only way out of the namespace.
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
      ports:
        - port: 53
          protocol: UDP
        - port: 53
          protocol: TCP
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-prometheus
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
spec:
  podSelector: {}
  policyTypes:
    - Ingress
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
          podSelector:
            matchLabels:
              app.kubernetes.io/name: prometheus
      # Only the container ports that have one of these names.
      ports:
        - port: metrics
          protocol: TCP
        - port: http-metrics
          protocol: TCP
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: prometheus-discovery
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
rules:
  - apiGroups: [""]
    resources: [endpoints, pods, services]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: prometheus-discovery
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prometheus-discovery
subjects:
  # The account of kube-prometheus, which has no rights outside the namespaces that it is given.
  - kind: ServiceAccount
    name: prometheus-k8s
    namespace: monitoring
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-ingress-controller
  namespace: gemeinde
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: gemeinde
spec:
  podSelector: {}
  policyTypes:
    - Ingress
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ingress-nginx
          podSelector:
            matchLabels:
              app.kubernetes.io/name: ingress-nginx
---
apiVersion: v1
kind: Namespace
metadata:
  name: velo
  labels:
    example.com/centre: "0815"
    example.com/team: velo
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
  annotations:
    example.com/home: velo.apps.example
    example.com/literal: ${HOME}
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: shared
    krmfn.dev/allow: '[{"from": "velo-test"}]'
    krmfn.dev/params: '{"centre": "0815"}'
    krmfn.dev/addons: '["metrics"]'
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: member
  namespace: velo
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  hard:
    requests.cpu: "2"
    requests.memory: 1Gi
    limits.cpu: "2"
    limits.memory: 2Gi
    pods: "10"
    services.nodeports: 1
    services.loadbalancers: "0"
    persistentvolumeclaims: "2"
---
apiVersion: v1
kind: LimitRange
metadata:
  name: member
  namespace: velo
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
  namespace: velo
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
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: velo-test
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
  namespace: velo
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  podSelector: {}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - port: 9090
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: owner
  namespace: velo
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
  namespace: velo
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
  name: everywhere
  namespace: velo
data:
  value: "1"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {app: shop}
  namespace: velo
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
apiVersion: v1
kind: Namespace
metadata:
  name: velo-test
  labels:
    example.com/centre: "0815"
    example.com/team: velo
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
  annotations:
    example.com/home: velo-test.test.example
    example.com/literal: ${HOME}
    kubernetes.io/description: The shop's tests
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: shared
    krmfn.dev/params: '{"centre": "0815", "dns": {"zone": "test.example"}, "port": 8080}'
    krmfn.dev/addons: '["metrics", "readers"]'
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: member
  namespace: velo-test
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
  namespace: velo-test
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
  namespace: velo-test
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
  namespace: velo-test
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  podSelector: {}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - port: 8080
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: team
  annotations:
    krmfn.dev/owners: "true"
  namespace: velo-test
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: owner
  namespace: velo-test
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: team
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: tester
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: everywhere
  namespace: velo-test
data:
  value: "1"
