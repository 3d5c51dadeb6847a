"""CEL as the API server offers it to admission policies and to the rules of custom kinds.

It is written here because no library does the job. cel-expr-python has no opaque types, no
two-variable comprehensions and no cost estimate, and at 60 MB it cannot be in the plain install,
where the rules of custom kinds must run.

`environment` is the way in. A text goes through `scanner`, `parser` with its `macros`, `checker`
and `literals`. Then `planner` makes closures of it, and `estimate` gives its worst cost.
"""
