apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: sgt-root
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
    name: sgt-set
    namespace: argocd
  spec:
    generators:
    - list:
        elements:
        - name: velo
    - list:
        elements:
        - name: tram
        template:
          metadata: {}
          spec:
            project: ''
            destination: {}
            source:
              repoURL: ''
              path: other
    template:
      metadata:
        name: sgt-{{name}}
      spec:
        project: default
        source:
          repoURL: https://git.example/platform.git
          targetRevision: main
          path: shop
        destination:
          server: https://kubernetes.default.svc
          namespace: sgt-{{name}}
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
other/extra.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: extra
  data:
    value: '1'
