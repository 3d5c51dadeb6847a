apps/root.yaml: |
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: kic-root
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
    name: kic-shop
    namespace: argocd
  spec:
    project: default
    source:
      repoURL: https://git.example/platform.git
      targetRevision: main
      path: shop
      kustomize:
        images:
        - web=registry.example:5000/web:9
        replicas:
        - name: api
          count: 0
        components:
        - ../extra
        - ../absent
        ignoreMissingComponents: true
        patches:
        - target:
            kind: ConfigMap
            name: settings
          patch: '- {op: replace, path: /data/value, value: fixed}'
    destination:
      server: https://kubernetes.default.svc
      namespace: kic-shop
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
  - web.yaml
  - api.yaml
shop/web.yaml: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - name: main
          image: web:1
shop/api.yaml: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: api
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: api
    template:
      metadata:
        labels:
          app: api
      spec:
        containers:
        - name: main
          image: api:1
extra/kustomization.yaml: |
  apiVersion: kustomize.config.k8s.io/v1alpha1
  kind: Component
  resources:
  - extra.yaml
extra/extra.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: extra
  data:
    value: '1'
