description: Checks the objects against optional rules, enabled by id.
$ref: "#/$defs/rules"
minProperties: 1
