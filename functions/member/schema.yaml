description: A team's request for namespaces. With no `namespaces`, it gets one named metadata.name.
type: object
additionalProperties: false
properties:
  # An entry of `namespaces` takes these too.
  <<: &own
    description:
      description: What the namespace is for. It becomes the annotation kubernetes.io/description.
      type: string
    template:
      description: >-
        A template folder relative to this file, a Git or OCI address, or `builtin:hardened`.
        The default is `builtin:member`. A template that cannot be found is an error.
      type: string
      minLength: 1
    tier:
      description: Applies the patches in the template's tiers/NAME.yaml.
      type: string
      minLength: 1
    quota:
      description: Sets keys of the template's ResourceQuota.
      $ref: "#/$defs/amounts"
    limits:
      description: Merges into the Container entry of the template's LimitRange.
      type: object
      additionalProperties: false
      properties:
        default: {$ref: "#/$defs/amounts", description: The limits of a container that sets none.}
        defaultRequest: {$ref: "#/$defs/amounts", description: The requests of a container that sets none.}
        min: {$ref: "#/$defs/amounts", description: The least that a container may request.}
        max: {$ref: "#/$defs/amounts", description: The highest limit that a container may set.}
        maxLimitRequestRatio: {$ref: "#/$defs/amounts", description: The highest ratio of limit to request.}
    owners:
      description: The subjects bound to the owner Role, which can run workloads but not modify the guards.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [kind, name]
        properties:
          kind: {enum: [User, Group, ServiceAccount], description: The kind of subject.}
          name: {type: string, minLength: 1, description: The subject's name.}
          namespace: {type: string, description: "A ServiceAccount's namespace. The default is the member's."}
          apiGroup: {enum: ["", rbac.authorization.k8s.io], description: Derived from the kind.}
    allow:
      description: Allows ingress from other namespaces.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [from]
        properties:
          from: {type: string, description: The namespace whose pods may connect.}
          ports:
            description: "TCP ports by number or name, or {port, protocol}. The default is all ports."
            type: array
            minItems: 1
            items:
              type: [integer, string, object]
              minimum: 1
              maximum: 65535
              additionalProperties: false
              required: [port]
              properties:
                port: {type: [integer, string], minimum: 1, maximum: 65535, description: The port.}
                protocol: {enum: [TCP, UDP, SCTP], description: TCP by default.}
    labels:
      description: Labels for the Namespace.
      $ref: "#/$defs/strings"
    annotations:
      description: Annotations for the Namespace.
      $ref: "#/$defs/strings"
    patches:
      description: Patches for the generated objects, in kustomize's form. They are applied last.
      $ref: "#/$defs/patches"
    deletionPolicy:
      description: >-
        What happens to the namespace when this Member is deleted from a cluster. Keep, the default,
        leaves the namespace and its guards in place.
      enum: [Keep, Delete]
    params:
      description: Values for the parameters that the template declares in its template.yaml.
      type: object
    addons:
      description: Optional parts of the template, each a folder in its addons/.
      type: array
      items: {type: string, minLength: 1}
    expires:
      description: "The last day, in UTC: 2027-03-01. After it there is a warning. Nothing is deleted."
      type: string
  namespaces:
    description: >-
      The member's namespaces. Each entry takes the Member's other fields too: a map is merged into
      the Member's, and anything else replaces it. The Platform's ceilings hold for their sum in one cluster.
    type: array
    minItems: 1
    items:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1, description: The namespace's name.}
        clusters:
          description: The Platform's `clusters` that it goes to. The default is all.
          type: array
          minItems: 1
          items: {type: string, minLength: 1}
        <<: *own
