description: >-
  Declares a template's parameters, and turns on its placeholders. It stands in template.yaml of the
  template's folder or of an add-on's, and is never deployed.
type: object
additionalProperties: false
properties:
  params:
    description: >-
      A JSON Schema for a Member's `params`, with defaults. A name that is not among its `properties` is
      an error, unless `additionalProperties` allows it. A `$ref` must point into this schema.
    type: [object, "null"]
