description: Sets labels in each object's metadata. Selectors and pod templates stay as they are.
type: object
additionalProperties: false
required: [labels]
properties:
  labels:
    description: The labels to set. Others are kept.
    $ref: "#/$defs/strings"
    minProperties: 1
  target:
    description: The objects to change. The default is all that get deployed.
    $ref: "#/$defs/target"
