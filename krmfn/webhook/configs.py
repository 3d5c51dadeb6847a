"""The functions of --config, each as a mutator, a validator or both."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.settings import Settings
from krmfn.discovery.paths import read_paths
from krmfn.files.tree import DiskTree
from krmfn.functions import pipeline, registry
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.admission.policy_evaluator import is_binding, is_policy

_NOT_FOR_ONE_OBJECT = ("Member", "Platform", "WebService", "SetNamespace")


def load(paths: Sequence[str], settings: Settings) -> list[ResourceList]:
    """Returns the prepared functions. Each is tried on no objects, so a broken one fails early."""
    context = RunContext("files", DiskTree(), settings)
    items = read_paths(context.tree, paths)
    params = {item.at("spec", "paramKind", "kind").text for item in items if is_policy(item)}
    beside = [item for item in items if is_binding(item) or item.kind in params]
    if paths and len(beside) == len(items):
        raise UsageError(f"there is no function config in {', '.join(paths)}")
    blank = ResourceList([], context=context, beside=beside)
    configs = (blank._replace(config=item) for item in items if item not in beside)
    loaded = [step for config in configs for step in _by_mode(registry.prepare(config))]
    for prepared in loaded:
        if prepared.spec.resource.kind in ("KCLRun", "ValidatingAdmissionPolicy", "Rules"):
            results = registry.call(prepared._replace(mode="validate")).results
            if broken := [finding for finding in results if finding.rule is rules.KCL_FAILED]:
                raise InputError(*broken)
    return loaded


def _by_mode(prepared: ResourceList) -> Iterator[ResourceList]:
    """A Pipeline is split into its steps, so that a step that matches nothing does not end it."""
    config = prepared.spec.resource
    if config.kind == "Pipeline":
        yield from (part for step in pipeline.steps_of(prepared) for part in _by_mode(step))
    elif config.kind in _NOT_FOR_ONE_OBJECT:
        message = f"{config.kind} cannot run on one object that is being admitted"
        raise InputError(config.at("kind").breaks(rules.INVALID_CONFIG, message, "leave it out"))
    else:
        modes = [prepared.mode] if prepared.mode else registry.modes_of(config)
        yield from (prepared._replace(mode=mode) for mode in modes if mode != "generate")
