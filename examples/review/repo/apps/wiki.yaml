apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: wiki
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source:
    repoURL: https://git.example/gitops.git
    path: wiki
  destination:
    name: prod
    namespace: wiki
  syncPolicy:
    automated: {prune: true}
