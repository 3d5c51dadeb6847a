apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: sse-root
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
  kind: ApplicationSet
  metadata:
    name: sse-set
    namespace: argocd
  spec:
    goTemplate: true
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        files:
        - path: teams/*.yaml
      selector:
        matchExpressions:
        - key: stage.name
          operator: In
          values:
          - prod
          - test
        matchLabels:
          enabled: 'true'
    template:
      metadata:
        name: sse-{{.name}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sse-{{.name}}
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
teams/velo.yaml: |
  name: velo
  stage:
    name: prod
  enabled: true
teams/kiosk.yaml: |
  name: kiosk
  stage:
    name: dev
  enabled: true
teams/tram.yaml: |
  name: tram
  stage:
    name: test
  enabled: false
