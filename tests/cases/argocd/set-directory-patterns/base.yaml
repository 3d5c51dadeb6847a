apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: sdp-root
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
    name: sdp-stars
    namespace: argocd
  spec:
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        directories:
        - path: teams/**
    template:
      metadata:
        name: sdp-stars-{{path.basenameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sdp-stars-{{path.basenameNormalized}}
        syncPolicy:
          automated:
            prune: true
          syncOptions:
          - CreateNamespace=true
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: sdp-slash
    namespace: argocd
  spec:
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        directories:
        - path: teams/*/
    template:
      metadata:
        name: sdp-slash-{{path.basenameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sdp-slash-{{path.basenameNormalized}}
        syncPolicy:
          automated:
            prune: true
          syncOptions:
          - CreateNamespace=true
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: sdp-dot
    namespace: argocd
  spec:
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        directories:
        - path: ./teams/*
    template:
      metadata:
        name: sdp-dot-{{path.basenameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sdp-dot-{{path.basenameNormalized}}
        syncPolicy:
          automated:
            prune: true
          syncOptions:
          - CreateNamespace=true
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: sdp-range
    namespace: argocd
  spec:
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        directories:
        - path: teams/[a-k]*
        - path: teams/*/d??p
    template:
      metadata:
        name: sdp-range-{{path.basenameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sdp-range-{{path.basenameNormalized}}
        syncPolicy:
          automated:
            prune: true
          syncOptions:
          - CreateNamespace=true
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: sdp-first
    namespace: argocd
  spec:
    generators:
    - git:
        repoURL: https://git.example/platform.git
        revision: HEAD
        directories:
        - path: teams/velo
          exclude: true
        - path: teams/*
    template:
      metadata:
        name: sdp-first-{{path.basenameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sdp-first-{{path.basenameNormalized}}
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
teams/velo/README.md: |
  a
teams/kiosk/deep/README.md: |
  a
teams/.hidden/README.md: |
  a
