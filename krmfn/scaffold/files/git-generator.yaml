- git:
    repoURL: {{url}}
    revision: {{revision}}
    directories:
      - path: {{folders}}
    requeueAfterSeconds: 60
