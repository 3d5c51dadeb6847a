description: The rules that members are validated against. A Platform never changes their objects.
type: object
additionalProperties: false
properties:
  templates:
    description: >-
      The templates that a member may use, as globs relative to the repo's root or `builtin:NAME`.
      The default is templates/*. If none matches, the built-in templates may be used.
    type: array
    items: {type: string, minLength: 1}
  capacity:
    description: The cluster's resources, such as cpu and memory. The sum of all quotas must fit.
    $ref: "#/$defs/amounts"
  overcommit:
    description: The factor by which the sum of all quotas may exceed the capacity.
    type: object
    additionalProperties: false
    properties:
      requests: {type: number, exclusiveMinimum: 0, description: For requests. The default is 1.}
      limits: {type: number, exclusiveMinimum: 0, description: For limits. The default is no cap.}
  ceilings:
    description: For each quota key, the most that one member may have in one cluster.
    $ref: "#/$defs/amounts"
  locked:
    description: >-
      Quota keys that must keep the template's values. The default is services.nodeports and
      services.loadbalancers.
    type: array
    items: {type: string}
  reserved:
    description: >-
      Globs for names that no member may use. The default is kube-*, default and argocd.
      krmfn-system is always reserved.
    type: array
    items: {type: string}
  exceptions:
    description: Each exempts one member from one rule until a date.
    type: array
    items:
      type: object
      additionalProperties: false
      required: [member, rule, reason, until]
      properties:
        member: {type: string, description: The member's name.}
        rule: {type: string, description: "The rule's id, as a finding prints it."}
        reason: {type: string, minLength: 1, description: The justification. It is shown with the finding.}
        until: {type: string, description: "The last day on which it applies, in UTC: 2027-03-01."}
  retire:
    description: Namespaces whose deletion is approved, so that `krmfn review` accepts it.
    type: array
    items: {type: string}
  units:
    description: What the repo deploys, where krmfn cannot tell. The first entry that matches counts.
    type: array
    items:
      type: object
      additionalProperties: false
      required: [path]
      properties:
        path: {type: string, minLength: 1, description: "A pattern. Each folder that it matches is a unit: namespaces/live/*."}
        cluster: {type: string, minLength: 1, description: The cluster that these units are deployed to.}
        member: {type: boolean, description: "Each unit is a member's, so the Platform's rules apply."}
        onRemoval: {enum: [keep, delete], description: What becomes of an object that leaves Git. The default is delete.}
  ignore:
    description: "Patterns for files that nothing deploys: examples/**."
    type: array
    items: {type: string, minLength: 1}
  crds:
    description: Files and folders with the CRDs that custom objects are validated against.
    type: array
    items: {type: string, minLength: 1}
  clusters:
    description: The clusters that the repo deploys to. A unit that names none is validated for each.
    type: array
    items:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1, description: "As a unit's cluster, an Argo CD destination or --cluster names it."}
        server: {type: string, minLength: 1, description: "Its address, where an Argo CD destination gives that."}
        kubernetes: {type: string, description: 'Its version, in quotes: "1.30" to "1.34". The default is 1.34.'}
        snapshot: {type: string, minLength: 1, description: "What `krmfn snapshot` printed for it, as a path relative to this file."}
        capacity:
          description: Its resources, in place of the Platform's `capacity`.
          $ref: "#/$defs/amounts"
  rules: {$ref: "#/$defs/rules"}
  severities: &severities
    description: For a rule's id, how much it weighs. Not for what the cluster would refuse.
    type: object
    additionalProperties: {enum: [error, warning, info]}
  overrides:
    description: Other settings for some members. They apply in order, over the Platform's own.
    type: array
    items:
      type: object
      additionalProperties: false
      required: [members]
      properties:
        members:
          description: "Globs for the members' names: ml-*."
          type: array
          minItems: 1
          items: {type: string}
        ceilings: {$ref: "#/$defs/amounts", description: Sets keys of `ceilings`.}
        severities: *severities
        rules: {$ref: "#/$defs/rules"}
  policies:
    description: >-
      Custom validators, as paths relative to this file or as remote addresses. Each is a file or
      a folder of configs, or a .k file. They validate each member's objects.
    type: array
    items: {type: string}
  output: {$ref: "#/$defs/output"}
