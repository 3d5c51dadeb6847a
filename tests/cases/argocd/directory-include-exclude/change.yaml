shop/top.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: top
  data:
    value: '2'
shop/deep/inner.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: inner
  data:
    value: '2'
shop/deep/draft.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: draft
  data:
    value: '2'
shop/other/left.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: left
  data:
    value: '2'
shop/deep/skipped.yaml: |
  # +argocd:skip-file-rendering
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: skipped
  data:
    value: '2'
shop/deep/upper.YAML: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: upper
  data:
    value: '2'
shop/deep/.hidden.yaml: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: hidden
  data:
    value: '2'
