apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: die-root
    namespace: argocd
  spec:
    project: default
    source:
      repoURL: https://git.example/platform.git
      targetRevision: main
      path: apps
    destination:
      server: https://kubernetes.default.svc
      namespace: argocd
    syncPolicy:
      automated:
        prune: true
apps/members.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: die-shop
    namespace: argocd
  spec:
    project: default
    source:
      repoURL: https://git.example/platform.git
      targetRevision: main
      path: shop
      directory:
        recurse: true
        include: '{top.yaml,deep/*}'
        exclude: '*draft*'
    destination:
      server: https://kubernetes.default.svc
      namespace: die-shop
    syncPolicy:
      automated:
        prune: true
      syncOptions:
      - CreateNamespace=true
shop/top.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: top
  data:
    value: '1'
shop/deep/inner.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: inner
  data:
    value: '1'
shop/deep/draft.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: draft
  data:
    value: '1'
shop/other/left.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: left
  data:
    value: '1'
shop/deep/skipped.yaml: |
  # +argocd:skip-file-rendering
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: skipped
  data:
    value: '1'
shop/deep/upper.YAML: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: upper
  data:
    value: '1'
shop/deep/.hidden.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: hidden
  data:
    value: '1'
