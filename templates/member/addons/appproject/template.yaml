apiVersion: krmfn.dev/v1alpha1
kind: Template
metadata:
  name: appproject
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  params:
    type: object
    properties:
      sourceRepos:
        description: The repos that the AppProject may deploy from. With none, it can deploy nothing.
        type: array
        items:
          type: string
          # One repo each: a pattern could take in those that Argo CD has other teams' logins for.
          pattern: ^[^*?!\[\]{}\s]+$
        default: []
