# Apply this file by hand, now and after each change: kubectl apply -f apps/members.yaml

# What members may deploy. Argo CD refuses the rest, even if it got past the review.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: members
  namespace: argocd
spec:
  # The same as each `repoURL` below.
  sourceRepos:
    - {{url}}
  # The add-on `appproject` is refused until you permit the namespace argocd here, and the kind
  # AppProject below. Whoever then gets past the review can take over Argo CD.
  destinations:
    {{destinations}}
  clusterResourceWhitelist:
    - {group: '', kind: Namespace}
  # `destinations` does not cover the Namespace objects themselves. `name` needs Argo CD 3.3.
  clusterResourceBlacklist:
    {{reserved}}
  namespaceResourceBlacklist:
    - {group: argoproj.io, kind: Application}
    - {group: argoproj.io, kind: ApplicationSet}
    - {group: argoproj.io, kind: AppProject}
---
# One Application for each member. # if one
# One Application for each member on each cluster. # if several
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: members
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    {{git}} # if one
    - matrix: # if several
        generators: # if several
          # The `clusters` of platform.yaml. Argo CD knows one with no server by its name. # if several
          - list: # if several
              elements: # if several
                {{elements}} # if several
          {{git}} # if several
  syncPolicy:
    # Removing a folder leaves its namespace in place, for a person to delete.
    preserveResourcesOnDeletion: true
  preservedFields:
    # Otherwise the ApplicationSet removes a person's confirmation from its Application.
    annotations: [argocd.argoproj.io/deletion-approved]
  template:
    metadata:
      name: 'member-{{.path.basename}}' # if one
      # No member has a dot in its name, so no two Applications have the same. # if several
      name: 'member-{{.path.basename}}.{{normalize .cluster}}' # if several
    spec:
      project: members
      source:
        repoURL: {{url}}
        targetRevision: {{revision}}
        path: '{{.path.path}}'
        plugin: {name: krmfn} # if plugin_one
        plugin: {name: krmfn, env: [{name: KRMFN_CLUSTER, value: '{{.cluster}}'}]} # if plugin_several
      destination:
        server: https://kubernetes.default.svc # if one
        server: '{{.server}}' # if several
        name: '{{ if not .server }}{{ .cluster }}{{ end }}' # if several
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
          allowEmpty: false # if full
          # A member may have nothing on a cluster. Pruning its Namespace waits for a person. # if may_be_empty
          allowEmpty: true # if may_be_empty
