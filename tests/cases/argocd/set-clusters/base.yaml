apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: scl-root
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
  apiVersion: v1
  kind: Secret
  metadata:
    name: scl-prod
    namespace: argocd
    labels:
      argocd.argoproj.io/secret-type: cluster
      stage: prod
  stringData:
    name: East_1
    server: https://127.0.0.1:1/prod
    config: '{}'
  ---
  apiVersion: v1
  kind: Secret
  metadata:
    name: scl-test
    namespace: argocd
    labels:
      argocd.argoproj.io/secret-type: cluster
      stage: test
  stringData:
    name: west
    server: https://127.0.0.1:1/test
    config: '{}'
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: scl-all
    namespace: argocd
  spec:
    generators:
    - clusters: {}
    template:
      metadata:
        name: scl-all-{{nameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: scl-all-{{nameNormalized}}
        syncPolicy:
          automated:
            prune: true
          syncOptions:
          - CreateNamespace=true
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: scl-some
    namespace: argocd
  spec:
    generators:
    - clusters:
        selector:
          matchLabels:
            stage: prod
        values:
          of: '{{metadata.labels.stage}}'
    template:
      metadata:
        name: scl-{{values.of}}-{{nameNormalized}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: scl-{{values.of}}-{{nameNormalized}}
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
