"""Checks Jobs and CronJobs."""

import re

from krmfn.core.data import format_path
from krmfn.kube import names, pods, selectors
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, invalid, required, too_long, unmet, unsupported
from krmfn.kube.checks.workloads.apps import mismatch
from krmfn.kube.resource import Field

_MANY_INDEXES = 100_000
_MOST_WITH_MANY_INDEXES = 10_000
_PATH = r"[A-Za-z0-9/\-._~%!$&'()*+,;=:]+"


def _job(spec: Field, context: Context) -> Findings:
    restart, replacement = spec["template"]["spec"]["restartPolicy"], spec["podReplacementPolicy"]
    has_failure_policy = spec["podFailurePolicy"].is_set
    if spec["template"]["spec"].is_set and restart.text in ("", "Always"):
        yield required(restart, 'valid values: "OnFailure", "Never"')
    elif has_failure_policy and restart.text == "OnFailure":
        yield invalid(restart, 'only "Never" is supported when podFailurePolicy is specified')
    choices = ("Failed",) if has_failure_policy else ("Failed", "TerminatingOrFailed")
    if replacement.is_set and replacement.text not in choices:
        yield unsupported(replacement, choices)
    yield from _indexed(spec) if spec["completionMode"].text == "Indexed" else _not_indexed(spec)
    if spec["maxFailedIndexes"].is_set and not spec["backoffLimitPerIndex"].is_set:
        yield required(spec["backoffLimitPerIndex"], "when maxFailedIndexes is specified")
    if spec["managedBy"].is_set:
        yield from _manager(spec["managedBy"])
    yield from _selector(spec, context) if spec.resource.kind == "Job" else _no_selector(spec)
    if has_failure_policy or spec["successPolicy"].is_set:
        from krmfn.kube.checks.workloads import job_policies

        yield from job_policies.check(spec, _completions(spec), context)


def _completions(spec: Field) -> int | None:
    is_defaulted = spec.resource.kind == "Job" and not spec["parallelism"].is_set
    return spec["completions"].number if spec["completions"].is_set else 1 if is_defaulted else None


def _not_indexed(spec: Field) -> Findings:
    for name in ("backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"):
        if spec[name].is_set:
            yield invalid(spec[name], "requires indexed completion mode")


def _indexed(spec: Field) -> Findings:
    completions, parallelism, failed = (
        _completions(spec),
        spec["parallelism"],
        spec["maxFailedIndexes"],
    )
    at_most = "must be less than or equal to"
    if parallelism.number > _MANY_INDEXES:
        yield invalid(parallelism, f"{at_most} {_MANY_INDEXES} when completion mode is Indexed")
    if failed.number > _MANY_INDEXES:
        yield invalid(failed, f"{at_most} {_MANY_INDEXES}")
    if completions is None:
        yield required(spec["completions"], "when completion mode is Indexed")
        return
    if failed.is_set and failed.number > completions:
        yield invalid(failed, f"{at_most} completions")
    if completions > _MANY_INDEXES and spec["backoffLimitPerIndex"].is_set:
        if not failed.is_set:
            yield required(failed, f"must be specified when completions is above {_MANY_INDEXES}")
        for field in (parallelism, failed):
            if field.number > _MOST_WITH_MANY_INDEXES:
                detail = f"{at_most} {_MOST_WITH_MANY_INDEXES} when completions are above "
                yield invalid(
                    field, f"{detail}{_MANY_INDEXES} and used with backoff limit per index"
                )
    name = spec.resource.at("metadata", "name")
    host_name = f"{name.text}-{completions - 1}"
    if spec.resource.kind == "Job" and name and completions > 0 and names.dns_label(host_name):
        yield invalid(name, f"will not able to create pod with invalid DNS label: {host_name}")


def _manager(manager: Field) -> Findings:
    host, _, path = manager.text.partition("/")
    if not manager:
        yield required(manager)
    elif not (host and path):
        yield invalid(manager, 'must be a domain-prefixed path (such as "acme.io/foo")')
    else:
        yield from unmet(manager, names.dns_subdomain(host), host)
        if not re.fullmatch(_PATH, path):
            yield invalid(manager, f"Invalid path (regex used for validation is '{_PATH}')", path)
    if len(manager.text) > 63:
        yield too_long(manager, 63)


def _no_selector(spec: Field) -> Findings:
    if spec["selector"].is_set:
        yield invalid(spec["selector"], "`selector` will be auto-generated")
    if spec["manualSelector"]:
        yield unsupported(spec["manualSelector"], ("nil", "false"))


def _selector(spec: Field, context: Context) -> Findings:
    selector, labels = spec["selector"], spec["template"]["metadata"]["labels"]
    wanted, present = selectors.from_field(selector), {label.key: label.text for label in labels}
    if not spec["manualSelector"]:
        generated = _generated_labels(spec, context)
        if not context.old:
            present = generated | present
        for key, value in generated.items():
            path = f"{format_path(labels.path)}[{key}]"
            if key not in present:
                yield required(labels[key], f"must be '{value}'", path)
            elif present[key] != value:
                yield invalid(
                    labels[key], f"must be '{value}'", dict(sorted(present.items())), path
                )
        if not wanted.selects(generated):
            yield invalid(selector, "`selector` not auto-generated")
    if not selector.is_set and (spec["manualSelector"] or context.old):
        yield required(selector)
    if spec["template"].is_set and not wanted.selects(present):
        yield mismatch(labels)


def _generated_labels(spec: Field, context: Context) -> dict[str, str]:
    """`UID` and `NAME` stand for those to come."""
    uid = context.old.at("metadata", "uid").text if context.old else "UID"
    return pods.job_labels(spec.resource.name or "NAME", uid)


def _cron_job(spec: Field, context: Context) -> Findings:
    schedule, zone = spec["schedule"], spec["timeZone"]
    text = schedule.text
    if context.old and "TZ" in context.old.at(*schedule.path).text and not zone.is_set:
        text = re.sub(r"^(CRON_)?TZ=\S* +", "", text)  # Only a new CronJob may not name a zone so.
    if text and (error := must.cron_schedule(text)):
        yield invalid(schedule, error)._replace(fix='write five fields, like "30 2 * * 1-5"')
    if zone.is_set and not context.is_unchanged(zone) and must.time_zone(zone.text):
        error = (
            f"unknown time zone {zone.text}" if zone else "timeZone must be nil or non-empty string"
        )
        yield invalid(zone, error)._replace(fix="write it like Europe/Zurich")


CHECKS = Checks(
    contextual={"batch.v1.JobSpec": _job, "batch.v1.CronJobSpec": _cron_job},
    constraints=[
        ("JobSpec", "parallelism completions activeDeadlineSeconds", must.not_negative),
        ("JobSpec", "backoffLimit backoffLimitPerIndex maxFailedIndexes", must.not_negative),
        ("JobSpec", "ttlSecondsAfterFinished", must.not_negative),
        ("CronJobSpec", "startingDeadlineSeconds", must.not_negative),
        ("CronJobSpec", "successfulJobsHistoryLimit failedJobsHistoryLimit", must.not_negative),
        ("PodFailurePolicyOnPodConditionsPattern", "type", names.qualified_name),
    ],
    choices=[
        ("JobSpec", "completionMode", "NonIndexed Indexed"),
        ("JobSpec", "podReplacementPolicy", ""),
        ("PodFailurePolicyOnPodConditionsPattern", "status", "False True Unknown"),
    ],
    also_required=dict.fromkeys(("Job", "CronJob", "JobTemplateSpec"), "spec"),
    not_required={
        "PodFailurePolicy": "rules",
        "PodFailurePolicyOnExitCodesRequirement": "values",
        "PodFailurePolicyOnPodConditionsPattern": "status",
    },
    zero_if_missing={"PodFailurePolicyOnPodConditionsPattern": "type"},
    why_required={
        "PodFailurePolicyRule.action": 'valid values: ["Count" "FailIndex" "FailJob" "Ignore"]',
        "PodFailurePolicyOnExitCodesRequirement.operator": 'valid values: ["In" "NotIn"]',
        "SuccessPolicy.rules": "at least one rules must be specified when the successPolicy is "
        "specified",
    },
    never_empty="completionMode",
)
