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
  # No member may take these namespaces. The add-ons let the last two in.
  reserved: ["kube-*", default, argocd, monitoring, ingress-nginx]
  # Members stay in their namespaces. `krmfn explain RULE` says why each of these is an error.
  # To allow one, set it to info: here, or for some members under `overrides`.
  severities:
    # Pods and volumes
    host-access: error
    system-priority: error
    node-placement: error
    custom-pods-refused: error
    foreign-volume: error
    # Traffic
    hostname-taken: error
    any-hostname: error
    ingress-snippet: error
    external-ip: error
    foreign-backend: error
    other-network-policy: error
    # Rights
    open-to-everyone: error
    namespace-setting: error
    controller-rights: error
    foreign-reference: error
    # Once `rules` enables these, they are errors in custom kinds too, such as a Rollout.
    allowed-registries: error
    allowed-storage-classes: error
    no-latest-tag: error
    run-as-non-root: error
  # Namespaces that may be deleted. Merge the name first, and remove the folder afterwards.
  retire: []
