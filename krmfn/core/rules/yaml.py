"""Rules about text that cannot be read, or not by every tool alike."""

from krmfn.core.findings import Rule

YAML_SYNTAX = Rule(
    "yaml-syntax",
    "The text is not YAML or JSON that Kubernetes can read.",
    "correct the line; indent with spaces, and quote a value that holds ': ' or ' #'",
)
YAML_ENCODING = Rule(
    "yaml-encoding",
    "The bytes are not valid UTF-8, UTF-16 or UTF-32. A guess could change the text unseen.",
    "save the file as UTF-8",
)
YAML_DUPLICATE_KEY = Rule(
    "yaml-duplicate-key",
    "kubectl takes the last of two equal keys, kustomize stops and kpt keeps both, so a "
    "reviewer cannot tell which value counts.",
    "keep one of the two",
)
YAML_AMBIGUOUS = Rule(
    "yaml-ambiguous",
    "kubectl reads yes, no, on, off, y and n as booleans and leaves dates alone. kustomize "
    "makes strings of the first and timestamps of the second.",
    "quote the value, or write true or false",
    "warning",
)
YAML_UNEDITABLE = Rule(
    "yaml-uneditable",
    "Each edited document is read back before it is written. This one did not give the "
    "intended value, so nothing is written.",
    "write the document in plain block style, and report the file as a bug",
)
