description: Evaluates CEL on each object, as the API server does.
type: object
required: [matchConstraints]
additionalProperties: false
properties:
  matchConstraints: {type: object, description: The resources that the policy applies to.}
  matchConditions: {type: array, description: Expressions that must all be true for the policy to apply.}
  variables: {type: array, description: "Named expressions, for use in later ones."}
  validations: {type: array, description: "The expressions that must be true, with their messages."}
  paramKind: {type: object, description: The kind of the object that is passed as `params`.}
  failurePolicy: {enum: [Fail, Ignore], description: What happens when an expression cannot be evaluated.}
  auditAnnotations: {type: array, description: Not evaluated. They do not affect the result.}
