apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  source: {repoURL: "https://git.example/platform.git", path: shop}
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  syncPolicy:
    automated: {prune: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: till
  namespace: argocd
spec:
  project: default
  source: {repoURL: "https://git.example/platform.git", path: till}
  destination: {server: "https://kubernetes.default.svc", namespace: till}
  syncPolicy:
    automated: {prune: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: store
  namespace: argocd
spec:
  project: default
  source: {repoURL: "https://git.example/platform.git", path: store}
  destination: {server: "https://kubernetes.default.svc", namespace: store}
  syncPolicy:
    automated: {prune: true}
