apiVersion: v1
kind: Namespace
metadata:
  name: velo-dev
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: builtin:member
    krmfn.dev/tier: small
    krmfn.dev/params: '{"sourceRepos": ["https://git.example/velo.git"]}'
    krmfn.dev/addons: '["appproject"]'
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
    requests.cpu: "500m"
    requests.memory: 512Mi
    limits.cpu: "1"
    limits.memory: 1Gi
    pods: "5"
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
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  # With the prefix, no member can take the name of another project.
  name: member-velo-dev
  namespace: argocd
  annotations:
    krmfn.dev/keep-namespace: "true"
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: velo
spec:
  description: What velo may deploy to velo-dev.
  sourceRepos:
    - https://git.example/velo.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: velo-dev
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
