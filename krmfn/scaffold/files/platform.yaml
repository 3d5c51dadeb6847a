# yaml-language-server: $schema=.krmfn/platform.schema.json
# The rules for members. `krmfn explain Platform` describes every field.
apiVersion: krmfn.dev/v1alpha1
kind: Platform
metadata:
  name: main
spec:
  # The most that one member may ask for.
  ceilings:
    requests.cpu: "4"
    requests.memory: 8Gi
    limits.cpu: "8"
    limits.memory: 16Gi
  # The cluster's capacity. If set, the members' total requests must fit in it.
  # capacity: {cpu: "8", memory: 12G}
  # Optional rules, which `krmfn functions` lists, and your own in KCL or CEL.
  # rules: {no-latest-tag: true}
  # policies: [policies/]
  # Namespaces that may be deleted. Merge the name first, and remove the folder afterwards.
  retire: []
