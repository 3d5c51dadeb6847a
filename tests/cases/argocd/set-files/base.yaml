apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: sfi-root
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
    name: sfi-set
    namespace: argocd
  spec:
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        files:
        - path: teams/*/config.json
    template:
      metadata:
        name: sfi-{{team.name}}-{{ size }}-{{path[1]}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sfi-{{team.name}}-{{ size }}-{{path[1]}}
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
teams/a/config.json: |
  {"team": {"name": "velo"}, "size": 2}
teams/b/deep/config.json: |
  [{"team": {"name": "kiosk"}, "size": true}, {"team": {"name": "tram"}, "size": 3}]
teams/config.json: |
  {"team": {"name": "top"}, "size": 1}
