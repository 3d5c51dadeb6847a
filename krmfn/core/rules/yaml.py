"""Rules about text that cannot be parsed, or that tools parse differently."""

from krmfn.core.findings import Rule, warning_rule

YAML_SYNTAX = Rule(
    "yaml-syntax",
    "The text is not YAML or JSON that Kubernetes can read.",
    "correct the line; indent with spaces, and quote a value that contains ': ' or ' #'",
)
YAML_ENCODING = Rule(
    "yaml-encoding",
    "The file is not valid UTF-8, UTF-16 or UTF-32. Guessing the encoding could silently change "
    "the text.",
    "save the file as UTF-8",
)
YAML_DUPLICATE_KEY = Rule(
    "yaml-duplicate-key",
    "With a duplicate key, kubectl uses the last value, kustomize fails and kpt keeps both, so a "
    "reviewer cannot tell which value applies.",
    "keep one of the two",
)
YAML_AMBIGUOUS = warning_rule(
    "yaml-ambiguous",
    "kubectl reads yes, no, on, off, y and n as booleans, and dates as strings. kustomize reads "
    "those words as strings, and dates as timestamps.",
    "quote the value, or write true or false",
)
YAML_UNEDITABLE = Rule(
    "yaml-uneditable",
    "krmfn parses each edited document again before writing it. This one did not have the "
    "intended value, so nothing is written.",
    "write the document in plain block style, and report the file as a bug",
)
