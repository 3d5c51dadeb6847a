apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: smi-root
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
    name: smi-set
    namespace: argocd
  spec:
    goTemplate: true
    generators:
    - matrix:
        generators:
        - git:
            repoURL: https://git.example/platform.git
            revision: HEAD
            files:
            - path: teams/*.yaml
        - list:
            elements: []
            elementsYaml: '{{ .stages | toJson }}'
    template:
      metadata:
        name: smi-{{.name}}-{{.stage}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: smi-{{.name}}-{{.stage}}
        syncPolicy:
          automated:
            prune: true
          syncOptions:
          - CreateNamespace=true
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: smi-dirs
    namespace: argocd
  spec:
    generators:
    - matrix:
        generators:
        - list:
            elements:
            - team: velo
        - git:
            repoURL: https://git.example/platform.git
            revision: HEAD
            directories:
            - path: code/{{team}}/*
    template:
      metadata:
        name: smi-{{team}}-{{path.basename}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: smi-{{team}}-{{path.basename}}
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
  stages:
  - stage: dev
  - stage: prod
    name: loses
code/velo/api/README.md: |
  a
code/tram/web/README.md: |
  a
