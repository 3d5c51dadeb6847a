"""The CEL rules of a schema, `x-kubernetes-validations`.

`shapes` gives `self` its type and `values` its value. `compiler` makes programs of the rules, and
`runner` runs them on an object.
"""
