# Definitions that several schemas share. They refer to them as #/$defs/NAME.
metadata:
  description: Standard object metadata.
  type: object
  additionalProperties: false
  properties:
    name: {type: string, description: The object's name.}
    namespace: {type: string, description: Ignored.}
    labels: {type: [object, "null"], description: Labels of this config itself.}
    annotations: {type: [object, "null"], description: Annotations of this config itself.}
strings:
  type: object
  additionalProperties: {type: string}
amounts:
  type: object
  additionalProperties: {type: [string, number]}
target:
  description: Selects objects, as in kustomize. An object must match every field that is set.
  type: object
  additionalProperties: false
  properties:
    group: {type: string, description: A regular expression for the whole API group.}
    version: {type: string, description: A regular expression for the whole API version.}
    kind: {type: string, description: A regular expression for the whole kind.}
    name: {type: string, description: A regular expression for the whole name.}
    namespace: {type: string, description: A regular expression for the whole namespace.}
    labelSelector: {type: string, description: "A label selector, such as `app=shop,tier!=db`."}
    annotationSelector: {type: string, description: A selector of the same form that matches annotations.}
patches:
  description: Patches in kustomize's form, applied in order. One that matches nothing is an error.
  type: array
  items:
    type: object
    additionalProperties: false
    required: [patch]
    properties:
      patch:
        description: >-
          A list of RFC 6902 operations, which needs a target, or a strategic merge patch,
          which may instead name its object. The text may hold several documents.
        type: [string, array, object]
      target: {$ref: "#/$defs/target"}
      options:
        description: Lets a strategic merge patch change the object's name or kind.
        type: object
        additionalProperties: false
        properties:
          allowNameChange: {type: boolean, description: The patch's name replaces the object's.}
          allowKindChange: {type: boolean, description: The patch's kind replaces the object's.}
output:
  description: >-
    `none` returns no objects, as kustomize's `validators:` needs. Anywhere else that
    deletes everything, so it is an error under kpt.
  enum: [items, none]
rules:
  description: Enables optional rules by their ids. A package can add more.
  type: object
  properties:
    allowed-registries:
      description: Images must come from these registries or paths, like docker.io/library.
      type: array
      items: {type: string, minLength: 1}
    no-latest-tag: {type: boolean, description: Each image needs a digest or a tag other than latest.}
    run-as-non-root: {type: boolean, description: No container may run as root.}
    required-labels:
      description: For each kind, or for "*", the labels that its objects must have.
      type: object
      additionalProperties: {type: array, items: {type: string}}
    allowed-storage-classes:
      description: The storage classes that a PersistentVolumeClaim may use.
      type: array
      items: {type: string}
    allowed-ingress-classes:
      description: The ingress classes that an Ingress may use.
      type: array
      items: {type: string}
    unique-hostnames: {type: boolean, description: No two namespaces may share a hostname.}
    allowed-hostnames:
      description: Globs for the hostnames that Ingresses, routes and DNS records may use.
      type: array
      items: {type: string, minLength: 1}
    allowed-priority-classes:
      description: The priority classes that a pod may use. The list replaces `system-priority`.
      type: array
      items: {type: string}
    allowed-runtime-classes:
      description: The runtime classes that a pod may use.
      type: array
      items: {type: string}
    allowed-external-ips:
      description: The addresses and CIDRs that a Service may take. The list replaces `external-ip`.
      type: array
      items: {type: string}
