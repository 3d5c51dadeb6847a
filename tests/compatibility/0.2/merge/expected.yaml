verdict: reject
deletes: [retired]
orphans: [orphaned]
plan:
  ConfigMap/shop/created: create
  ConfigMap/shop/updated: update
  RoleBinding/shop/replaced: replace
  ConfigMap/shop/deleted: delete
  Namespace//retired: delete
  ConfigMap/store/confirmed: confirm
  Namespace//orphaned: orphan
  ConfigMap/till/refused: fail
files:
  notes.md: unrelated
  shop/all.yaml: examined
  store/all.yaml: examined
  till/all.yaml: examined
  values.yaml: unexamined
rules: [file-unexamined, namespace-deleted, namespace-orphaned, update-refused]
units:
  shop: directory
  store: directory
  till: directory
