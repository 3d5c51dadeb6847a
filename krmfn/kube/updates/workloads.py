"""What an update may change in a StatefulSet and in a Job."""

from krmfn.kube.checks.wording import Findings
from krmfn.kube.updates.change import Change
from krmfn.kube.updates.pods import node_affinity

_OF_A_STATEFUL_SET = [
    "replicas",
    "ordinals",
    "template",
    "updateStrategy",
    "revisionHistoryLimit",
    "persistentVolumeClaimRetentionPolicy",
    "minReadySeconds",
]
_PLACEMENT = (
    "metadata.labels",
    "metadata.annotations",
    "spec.nodeSelector",
    "spec.tolerations",
    "spec.schedulingGates",
)


def stateful_set(item: Change) -> Findings:
    too_early = "revisionHistoryLimit" if item.api.minor < 33 else ""
    mutable = [key for key in _OF_A_STATEFUL_SET if key != too_early]
    listed = ", ".join(f"'{key}'" for key in mutable[:-1]) + f" and '{mutable[-1]}'"
    detail = f"updates to statefulset spec for fields other than {listed} are forbidden"
    return item.at("spec").forbidden(detail, *mutable)


def job(item: Change) -> Findings:
    spec = item.at("spec")
    yield from _completions(spec)
    yield from _template(spec)
    yield from spec.immutable(
        "selector",
        "completionMode",
        "podFailurePolicy",
        "backoffLimitPerIndex",
        "managedBy",
        "successPolicy",
    )


def _completions(spec: Change) -> Findings:
    completions = spec.at("completions")
    if spec.new["completionMode"].text != "Indexed":
        yield from spec.immutable("completions")
    elif completions.new.is_set and completions.new.value != spec.new["parallelism"].value:
        yield from completions.invalid("can only be modified in tandem with spec.parallelism")


def _template(spec: Change) -> Findings:
    template, mutable = spec.at("template"), []
    if spec.old["suspend"]:
        mutable = [*_PLACEMENT, f"spec.{node_affinity(template.at('spec'))}"]
    refusals = list(template.invalid("field is immutable", *mutable))
    yield from refusals or template.depends_on("if the suspended Job has never started")
