description: Moves namespaced objects into a namespace, and renames the Namespace.
type: object
additionalProperties: false
required: [namespace]
properties:
  namespace: {type: string, description: The namespace's name.}
  keepExplicit: {type: boolean, description: Moves only objects that have no namespace.}
