# One Application for each member. Apply it once: kubectl apply -f apps/members.yaml
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: members
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: {{url}}
        revision: {{revision}}
        directories:
          - path: {{folder}}/*
        requeueAfterSeconds: 60
  syncPolicy:
    # Removing a folder leaves its namespace in place, for a person to delete.
    preserveResourcesOnDeletion: true
  template:
    metadata:
      name: 'member-{{.path.basename}}'
    spec:
      project: default
      source:
        repoURL: {{url}}
        targetRevision: {{revision}}
        path: '{{.path.path}}'
        plugin: {name: krmfn} # if plugin
      destination:
        server: https://kubernetes.default.svc
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
          allowEmpty: false
