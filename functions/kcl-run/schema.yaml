description: Runs a KCL program on the items, as krm-kcl does.
type: object
additionalProperties: false
required: [source]
properties:
  source:
    description: The program itself, a path to a file or a folder, or a Git, web or OCI address.
    type: string
    minLength: 1
  params: {type: [object, "null"], description: What the program gets as option("params").}
  matchConstraints:
    description: Which items the program gets. The others pass through.
    type: object
    additionalProperties: false
    properties:
      resourceRules:
        description: An item must match one of these rules. An empty list or "*" matches all.
        type: array
        items:
          type: object
          additionalProperties: false
          properties:
            apiVersions: {type: array, items: {type: string}, description: "With the group, like apps/v1."}
            kinds: {type: array, items: {type: string}, description: Like Deployment.}
            apiGroups: {type: array, items: {type: string}, description: "Ignored, as in krm-kcl."}
  dependencies: {type: string, description: The lines of a kcl.mod's dependency table.}
  credentials:
    description: Credentials for the source. KCL_SRC_URL, KCL_SRC_USERNAME and KCL_SRC_PASSWORD override them.
    type: object
    additionalProperties: false
    properties:
      url: {type: string, description: The only host that receives them. The default is the source's.}
      username: {type: string, description: The user name.}
      password: {type: string, description: A password or a token.}
  config:
    description: The flags of `kcl run`.
    type: object
    additionalProperties: false
    properties:
      arguments: {type: array, items: {type: string}, description: "Further options, as NAME=VALUE."}
      settings: {type: array, items: {type: string}, description: Paths of settings files.}
      overrides: {type: array, items: {type: string}, description: "Changes to the program, like app.replicas=2."}
      pathSelectors: {type: array, items: {type: string}, description: The variables to output.}
      sortKeys: {type: boolean, description: Sorts the keys of new objects.}
      showHidden: {type: boolean, description: Keeps names that start with an underscore.}
      disableNone: {type: boolean, description: Omits values that are None.}
      strictRangeCheck: {type: boolean, description: Limits numbers to 32 bits.}
      debug: {type: boolean, description: KCL's debug mode.}
      vendor: {type: boolean, description: Has no effect; dependencies come from the cache.}
