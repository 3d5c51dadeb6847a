apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: sfg-root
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
    name: sfg-set
    namespace: argocd
  spec:
    goTemplate: true
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        files:
        - path: teams/**/*.yaml
        - path: teams/old/*
          exclude: true
        pathParamPrefix: at
        values:
          short: '{{.at.path.basename | trunc 2}}'
    template:
      metadata:
        name: sfg-{{.values.short}}-{{.at.path.filenameNormalized | replace "." "-"}}-{{dig
          "tier" "name" "none" . | lower}}{{if .paid}}-paid{{end}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sfg-{{.values.short}}-{{.at.path.filenameNormalized | replace "."
            "-"}}-{{dig "tier" "name" "none" . | lower}}{{if .paid}}-paid{{end}}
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
teams/velo/Main_Shop.yaml: |
  tier: {name: GOLD}
  paid: true
teams/kiosk/empty.yaml: |2+

teams/old/gone.yaml: |
  paid: true
teams/top.yaml: |
  paid: false
