description: Reports what the API server would reject, and warns about likely mistakes.
type: object
additionalProperties: false
properties:
  strict: {type: boolean, description: "Treats warnings as errors, as --strict does."}
  output: {$ref: "#/$defs/output"}
