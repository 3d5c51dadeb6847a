teams/velo.yaml: |
  name: velo
  stages:
  - stage: prod
