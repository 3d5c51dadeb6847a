"""The commands for help and set-up."""

from krmfn.cli.commands.flags import (
    OFFLINE,
    ONLY_A_REPORT,
    REPORT_FORMATS,
    STRICT,
    TEXT_OR_JSON,
    Command,
    flag,
    formats,
)

TOPIC = flag("topic", "default: list all kinds and rules", "KIND[.FIELD]|RULE", nargs="?")
COMMANDS = {
    "functions": Command(
        "catalogue.functions",
        "list the functions, and the optional rules that a Platform can enable",
        (TEXT_OR_JSON,),
        "krmfn functions",
    ),
    "explain": Command(
        "catalogue.explain",
        "describe a kind, a field or a rule",
        (TOPIC, TEXT_OR_JSON),
        "krmfn explain Member.spec.allow",
        "krmfn explain quota-above-ceiling",
    ),
    "schema": Command(
        "catalogue.schema",
        "print a kind's JSON Schema, or the schemas of a KCL module as OpenAPI",
        (
            flag("topic", "a kind, a path or an address", "KIND|MODULE"),
            STRICT,
            OFFLINE,
            formats(
                "schema", *REPORT_FORMATS, help=f"json: `results` and `schema`; {ONLY_A_REPORT}"
            ),
        ),
        "krmfn schema Member > member.schema.json",
        "krmfn schema examples/kcl/web-service",
    ),
    "completion": Command(
        "completion.run",
        "print a shell completion script",
        (flag("tool", "the shell", choices=("bash", "zsh", "fish")),),
        "source <(krmfn completion bash)",
    ),
    "plugin install": Command(
        "plugin.install",
        "register krmfn with another tool",
        (
            flag("tool", "the tool", choices=("kustomize", "helm", "kubectl")),
            flag("--dir", "the plugin directory (default: the tool's)", "DIR"),
        ),
        "krmfn plugin install kustomize",
        "kustomize build --enable-alpha-plugins members/velo",
    ),
}
