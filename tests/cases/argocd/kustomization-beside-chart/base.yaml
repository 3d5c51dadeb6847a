apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: kbc-root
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
    name: kbc-shop
    namespace: argocd
  spec:
    project: default
    source:
      repoURL: https://git.example/platform.git
      targetRevision: main
      path: shop
    destination:
      server: https://kubernetes.default.svc
      namespace: kbc-shop
    syncPolicy:
      automated:
        prune: true
      syncOptions:
      - CreateNamespace=true
shop/settings.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    value: '1'
shop/kustomization.yaml: |
  resources:
  - settings.yaml
shop/Chart.yaml: |
  apiVersion: v2
  name: shop
  version: 1.0.0
shop/templates/charted.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: charted
  data:
    value: '1'
