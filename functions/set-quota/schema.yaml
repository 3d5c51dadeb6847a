description: Sets keys of ResourceQuotas.
type: object
additionalProperties: false
required: [hard]
properties:
  hard:
    description: The quota keys to set. Other keys are kept.
    $ref: "#/$defs/amounts"
    minProperties: 1
  target:
    description: The ResourceQuotas to change. The default is all.
    $ref: "#/$defs/target"
