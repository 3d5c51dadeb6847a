apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/gitops.git
    path: apps
  destination:
    name: in-cluster
    namespace: argocd
  syncPolicy:
    automated: {prune: true}
