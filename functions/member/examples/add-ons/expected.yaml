apiVersion: v1
kind: Namespace
metadata:
  name: velo
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: builtin:member
    krmfn.dev/params: '{"sourceRepos": ["https://git.example/velo/shop.git"]}'
    krmfn.dev/addons: '["monitoring", "ingress", "appproject"]'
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
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-prometheus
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
  namespace: velo
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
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
  namespace: velo
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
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
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ingress-nginx
          podSelector:
            matchLabels:
              app.kubernetes.io/name: ingress-nginx
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  # With the prefix, no member can take the name of another project.
  name: member-velo
  namespace: argocd
  annotations:
    krmfn.dev/keep-namespace: "true"
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  description: What velo may deploy to velo.
  sourceRepos:
    - https://git.example/velo/shop.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: velo
  # No cluster-scoped kind, and otherwise what the owner Role may write: no guards, and no RBAC.
  clusterResourceWhitelist: []
  namespaceResourceWhitelist:
    - {group: "", kind: ConfigMap}
    - {group: "", kind: PersistentVolumeClaim}
    - {group: "", kind: Pod}
    - {group: "", kind: Secret}
    - {group: "", kind: Service}
    - {group: "", kind: ServiceAccount}
    - {group: apps, kind: Deployment}
    - {group: apps, kind: ReplicaSet}
    - {group: apps, kind: StatefulSet}
    - {group: autoscaling, kind: HorizontalPodAutoscaler}
    - {group: batch, kind: CronJob}
    - {group: batch, kind: Job}
    - {group: networking.k8s.io, kind: Ingress}
    - {group: policy, kind: PodDisruptionBudget}
