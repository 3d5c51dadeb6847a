apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: sites
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - list:
        elements: [{site: billing}, {site: blog}, {site: forum}, {site: shop}]
  template:
    metadata:
      name: "{{.site}}"
    spec:
      project: default
      source:
        repoURL: https://git.example/gitops.git
        path: "{{.site}}"
      destination:
        name: prod
        namespace: "{{.site}}"
      syncPolicy:
        automated: {prune: true}
        syncOptions: [CreateNamespace=true]
