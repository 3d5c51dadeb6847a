"""Chooses the function that a config names, checks the config, and runs it."""

from collections.abc import Callable, Sequence
from importlib import import_module

from krmfn.config import configmap, kinds, schemas
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Field, Resource

MODE_ANNOTATION = "krmfn.dev/mode"
OUTPUT_ANNOTATION = "krmfn.dev/output"

Run = Callable[[ResourceList], ResourceList]

# By name, so that a run imports only the function that it uses.
_FUNCTIONS = {
    None: "default.run_default",
    "Member": "members.member",
    "Platform": "members.platform",
    "WebService": "web_service.web_service",
    "Patch": "mutators.patch",
    "SetQuota": "mutators.set_quota",
    "SetNamespace": "mutators.set_namespace",
    "SetLabels": "mutators.set_labels",
    "SetAnnotations": "mutators.set_annotations",
    "InjectSidecar": "sidecar.inject_sidecar",
    "Validate": "validate.validate",
    "Rules": "optional_rules.run_rules",
    "Pipeline": "pipeline.pipeline",
    "KCLRun": "kcl_run.kcl_run",
    "ValidatingAdmissionPolicy": "admission_policy.admission_policy",
}


def run(resource_list: ResourceList, function: Run | None = None) -> ResourceList:
    """Returns errors in the input as results. Raises UsageError for a wrong call."""
    try:
        prepared = resource_list if function else prepare(resource_list)
        answer = call(prepared, function)
        is_silent = prepared.config and output_of(prepared.config).text == "none"
        if is_silent and resource_list.context.route != "kpt":
            answer = answer.answer([])
    except InputError as error:
        answer = resource_list.answer(resource_list.items, error.findings)
    return answer._replace(results=tuple(deduplicate(answer.results)))


def config_first(items: list[Resource], file: str) -> list[Resource]:
    """Puts a config file's config first. Only an admission policy may share its file."""
    policies = [item for item in items if item.kind == "ValidatingAdmissionPolicy"]
    if len(items) != 1 and not policies:
        message = f"a config file holds one config, and this one holds {len(items)}"
        fix = "to run several, list them as the steps of a Pipeline"
        raise InputError(rules.INVALID_CONFIG.found(message, Place(file), fix))
    return sorted(items, key=lambda item: item not in policies)


def prepare(resource_list: ResourceList) -> ResourceList:
    """Expands a ConfigMap to the full config, checks the config, and settles the mode."""
    config, mode = resource_list.config, resource_list.mode
    if config:
        mode = mode or _mode_in(config)
        config = configmap.as_config(config) if config.is_a("ConfigMap") else config
    if config is None:
        return resource_list._replace(config=None, mode=mode)
    modes = modes_of(config)
    # Expanding a Member checks it, and goes on to report its other errors too.
    is_checked = kinds.is_built_in(config) and (config.kind != "Member" or mode == "mutate")
    if is_checked and (findings := schemas.check(config)):
        raise InputError(*findings)
    if mode and mode not in modes:
        raise UsageError(f"{config.kind} cannot {mode}; use `krmfn {modes[0]}`")
    if (output := output_of(config)).text == "none":
        if resource_list.context.route == "kpt":
            message = "output: none would make kpt delete every file of the package"
            raise InputError(output.breaks(rules.INVALID_CONFIG, message, "remove it"))
        mode = "validate"
    return resource_list._replace(config=config, mode=mode)


def call(prepared: ResourceList, function: Run | None = None) -> ResourceList:
    """Runs a prepared function. Raises InputError if it can produce no output."""
    try:
        answer = _dispatch(prepared, function)
    except InputError as error:
        raise InputError(*redacted(error.findings, prepared.items)) from None
    answer = answer._replace(results=redacted(answer.results, [*prepared.items, *answer.items]))
    return answer.answer(prepared.items) if prepared.mode == "validate" else answer


def redacted(findings: Sequence[Finding], items: Sequence[Resource]) -> tuple[Finding, ...]:
    """A team's own function may put anything into a message."""
    if not findings:
        return ()
    from krmfn.kube.secrets import redact_findings

    return tuple(redact_findings(findings, (item.data for item in dict.fromkeys(items))))


def _dispatch(prepared: ResourceList, override: Run | None) -> ResourceList:
    config = prepared.config
    if not override and (config is None or kinds.is_built_in(config)):
        module, _, name = _FUNCTIONS[config.kind if config else None].partition(".")
        function: Run = getattr(import_module(f"krmfn.functions.{module}"), name)
        return function(prepared)
    from krmfn.functions import custom

    if override:
        return custom.call(custom.Function(override), prepared)
    assert config
    registered = custom.registered(config.kind)
    assert registered
    if registered.schema and (findings := schemas.check_spec(config, registered.schema)):
        raise InputError(*findings)
    return custom.call(registered, prepared)


def modes_of(config: Resource) -> tuple[kinds.Mode, ...]:
    """Raises InputError for a config that names no function."""
    if kinds.is_built_in(config):
        return kinds.KINDS[config.kind].modes
    from krmfn.functions import custom

    if registered := custom.registered(config.kind):
        return registered.modes
    if krm_annotations.is_krmfn_kind(config):
        hint = did_you_mean(config.kind, kinds.KINDS)
        message = f"krmfn has no function {show(config.kind)}{hint}"
        raise InputError(config.at("kind").breaks(rules.UNKNOWN_FUNCTION, message))
    message = f"{config.kind} of {show(config.api_version)} is not a config of krmfn"
    raise InputError(config.at("apiVersion").breaks(rules.UNKNOWN_FUNCTION, message))


def output_of(config: Resource) -> Field:
    """Returns the `output` setting. Kinds whose schema is not krmfn's use an annotation."""
    annotation = config.at("metadata", "annotations", OUTPUT_ANNOTATION)
    return annotation or config.at("spec", "output") if kinds.is_built_in(config) else annotation


def _mode_in(config: Resource) -> kinds.Mode | None:
    """An image gets no arguments, so its config can choose the mode."""
    field = config.at("metadata", "annotations", MODE_ANNOTATION)
    if config.is_a("ConfigMap") and field.value is None:
        field = config.at("data", "mode")
    for mode in kinds.MODES:
        if field.value == mode:
            return mode
    if field.value is not None:
        message = f"the mode must be one of {', '.join(kinds.MODES)}, not {show(field.value)}"
        raise InputError(field.breaks(rules.INVALID_CONFIG, message, "correct it, or leave it out"))
    return None
