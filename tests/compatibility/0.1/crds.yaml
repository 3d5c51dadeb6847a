apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: members.krmfn.dev
spec:
  group: krmfn.dev
  scope: Cluster
  names:
    kind: Member
    plural: members
    singular: member
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A request for a namespace. metadata.name is the namespace's name.
          type: object
          properties:
            spec:
              type: object
              description: A request for a namespace. metadata.name is the namespace's name.
              properties:
                description:
                  type: string
                  description: What the namespace is for. It becomes the annotation kubernetes.io/description.
                template:
                  type: string
                  description: A template's folder as a path from this file, a Git or OCI address, or `builtin:hardened`. Left out, it is `builtin:member`. One that cannot be found is an error, never a fallback.
                  minLength: 1
                tier:
                  type: string
                  description: Applies the patches in the template's tiers/NAME.yaml.
                  minLength: 1
                quota:
                  type: object
                  description: Sets keys of the template's ResourceQuota.
                  additionalProperties:
                    x-kubernetes-preserve-unknown-fields: true
                limits:
                  type: object
                  description: Merges into the Container entry of the template's LimitRange.
                  properties:
                    default:
                      type: object
                      description: The limits of a container that sets none.
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    defaultRequest:
                      type: object
                      description: Its requests.
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    min:
                      type: object
                      description: The least that a container may request.
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    max:
                      type: object
                      description: The highest limit that it may set.
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    maxLimitRequestRatio:
                      type: object
                      description: Limit over request at most.
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                owners:
                  type: array
                  description: Who is bound to the owner Role, which runs workloads and cannot touch the guards.
                  items:
                    type: object
                    required:
                      - kind
                      - name
                    properties:
                      kind:
                        type: string
                        description: The kind of subject.
                        enum:
                          - User
                          - Group
                          - ServiceAccount
                      name:
                        type: string
                        description: Its name.
                        minLength: 1
                      namespace:
                        type: string
                        description: Of a ServiceAccount; by default the member's.
                      apiGroup:
                        type: string
                        description: Follows from the kind.
                        enum:
                          - ""
                          - rbac.authorization.k8s.io
                allow:
                  type: array
                  description: Lets connections in from other namespaces.
                  items:
                    type: object
                    required:
                      - from
                    properties:
                      from:
                        type: string
                        description: The namespace whose pods may connect.
                      ports:
                        type: array
                        description: "TCP ports by number or name, or {port, protocol}. Left out: every port."
                        minItems: 1
                        items:
                          x-kubernetes-preserve-unknown-fields: true
                labels:
                  type: object
                  description: Labels for the Namespace.
                  additionalProperties:
                    type: string
                annotations:
                  type: object
                  description: Annotations for the Namespace.
                  additionalProperties:
                    type: string
                patches:
                  type: array
                  description: Patches for the generated objects, in kustomize's form. They are applied last.
                  items:
                    type: object
                    required:
                      - patch
                    properties:
                      patch:
                        x-kubernetes-preserve-unknown-fields: true
                        description: A list of RFC 6902 operations, which needs a target, or a strategic merge patch, which may instead name its object. The text may hold several documents.
                      target:
                        type: object
                        description: Selects objects, as in kustomize. An object must match every field that is set.
                        properties:
                          group:
                            type: string
                            description: A regular expression for the whole API group.
                          version:
                            type: string
                            description: A regular expression for the whole API version.
                          kind:
                            type: string
                            description: A regular expression for the whole kind.
                          name:
                            type: string
                            description: A regular expression for the whole name.
                          namespace:
                            type: string
                            description: A regular expression for the whole namespace.
                          labelSelector:
                            type: string
                            description: Such as `app=shop,tier!=db`.
                          annotationSelector:
                            type: string
                            description: The same, for annotations.
                      options:
                        type: object
                        description: Lets a strategic merge patch change what it would otherwise leave.
                        properties:
                          allowNameChange:
                            type: boolean
                            description: The patch's name replaces the object's.
                          allowKindChange:
                            type: boolean
                            description: The patch's kind replaces the object's.
                deletionPolicy:
                  type: string
                  description: What becomes of the namespace when this Member is deleted from a cluster. Keep, the default, leaves it with its guards.
                  enum:
                    - Keep
                    - Delete
            status:
              description: What the controller last found.
              type: object
              properties:
                observedGeneration:
                  type: integer
                  description: The generation that it judged.
                template:
                  type: string
                  description: The template in force.
                quota:
                  type: object
                  additionalProperties:
                    type: string
                  description: The quota in force.
                kinds:
                  type: array
                  items:
                    type: string
                  description: The kinds of its objects.
                accepted:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: The spec in force.
                conditions:
                  description: Ready says whether the objects are as asked for, and else why not.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                        format: date-time
                      observedGeneration:
                        type: integer
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: '.status.conditions[?(@.type=="Ready")].status'
        - name: Reason
          type: string
          jsonPath: '.status.conditions[?(@.type=="Ready")].reason'
        - name: Template
          type: string
          jsonPath: ".status.template"
        - name: Tier
          type: string
          jsonPath: ".spec.tier"
        - name: CPU
          type: string
          jsonPath: ".status.quota.requests\\.cpu"
        - name: Memory
          type: string
          jsonPath: ".status.quota.requests\\.memory"
        - name: Pods
          type: string
          jsonPath: ".status.quota.pods"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: '.status.conditions[?(@.type=="Ready")].message'
          priority: 1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kclruns.krm.kcl.dev
spec:
  group: krm.kcl.dev
  scope: Cluster
  names:
    kind: KCLRun
    plural: kclruns
    singular: kclrun
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: Runs a KCL program on the items, as krm-kcl does.
          type: object
          properties:
            spec:
              type: object
              description: Runs a KCL program on the items, as krm-kcl does.
              required:
                - source
              properties:
                source:
                  type: string
                  description: The program itself, a path to a file or a folder, or a Git, web or OCI address.
                  minLength: 1
                params:
                  type: object
                  description: What the program gets as option("params").
                  x-kubernetes-preserve-unknown-fields: true
                matchConstraints:
                  type: object
                  description: Which items the program gets. The others pass through.
                  properties:
                    resourceRules:
                      type: array
                      description: An item must match one. An empty list or "*" matches all.
                      items:
                        type: object
                        properties:
                          apiVersions:
                            type: array
                            description: With the group, like apps/v1.
                            items:
                              type: string
                          kinds:
                            type: array
                            description: Like Deployment.
                            items:
                              type: string
                          apiGroups:
                            type: array
                            description: Ignored, as in krm-kcl.
                            items:
                              type: string
                dependencies:
                  type: string
                  description: The lines of a kcl.mod's dependency table.
                credentials:
                  type: object
                  description: For the source. KCL_SRC_URL, KCL_SRC_USERNAME and KCL_SRC_PASSWORD override them.
                  properties:
                    url:
                      type: string
                      description: The only host that gets them. The default is the source's.
                    username:
                      type: string
                      description: The user.
                    password:
                      type: string
                      description: A password or a token.
                config:
                  type: object
                  description: The flags of `kcl run`.
                  properties:
                    arguments:
                      type: array
                      description: Further options, as NAME=VALUE.
                      items:
                        type: string
                    settings:
                      type: array
                      description: Paths of settings files.
                      items:
                        type: string
                    overrides:
                      type: array
                      description: Changes to the program, like app.replicas=2.
                      items:
                        type: string
                    pathSelectors:
                      type: array
                      description: The variables to give.
                      items:
                        type: string
                    sortKeys:
                      type: boolean
                      description: Sorts the keys of new objects.
                    showHidden:
                      type: boolean
                      description: Keeps names that start with an underscore.
                    disableNone:
                      type: boolean
                      description: Leaves out what is None.
                    strictRangeCheck:
                      type: boolean
                      description: Holds numbers to 32 bits.
                    debug:
                      type: boolean
                      description: KCL's debug mode.
                    vendor:
                      type: boolean
                      description: Has no effect; dependencies come from the cache.
          required:
            - spec
