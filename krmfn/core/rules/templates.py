"""Rules about templates' parameters and add-ons."""

from krmfn.core.findings import Rule, warning_rule

INVALID_PARAMETER = Rule(
    "invalid-parameter",
    "A Member's `params` must fit the schema in its template's template.yaml. A misspelt one "
    "would otherwise be ignored, and leave the default in place.",
    "correct the Member's `params`",
)
INVALID_PARAMETER_SCHEMA = Rule(
    "invalid-parameter-schema",
    "A Template's `params` is a JSON Schema of draft 2020-12 that stands alone. krmfn fetches no "
    "other schema, and each default must be a valid value.",
    "correct the schema; see `krmfn explain Template.params`",
)
INVALID_PLACEHOLDER = Rule(
    "invalid-placeholder",
    "In a template with a template.yaml, each `${` starts a placeholder. One that nothing fills "
    "would reach the cluster as it is.",
    "use ${member}, ${namespace} or ${params.NAME}, or write $${ for a literal ${",
)
UNCLEAR_ADDON = warning_rule(
    "unclear-addon",
    "In a template with no kustomization and no template.yaml, addons/ may be an ordinary folder "
    "whose objects every member relies on.",
    "add a template.yaml to make the folders in addons/ optional, or rename addons/",
)
SIBLINGS_COLLIDE = Rule(
    "siblings-collide",
    "A template's object that is outside the namespace is made for each of a member's namespaces. "
    "Two that have one name and differ would overwrite each other.",
    "put ${namespace} into its name in the template, or give the namespaces the same settings",
)
