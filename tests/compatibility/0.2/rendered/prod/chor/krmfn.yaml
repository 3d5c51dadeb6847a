apiVersion: v1
kind: Namespace
metadata:
  name: chor
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: chor
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    krmfn.dev/template: shared
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: member
  namespace: chor
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: chor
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
  namespace: chor
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: chor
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
  namespace: chor
  labels:
    app.kubernetes.io/managed-by: krmfn
    krmfn.dev/member: chor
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
