teams/velo.yaml: |
  name: velo
  stage:
    name: dev
  enabled: true
