"""What the API server would refuse, in any repo. Only what the change brings in counts."""

import re
from collections.abc import Iterable, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.discovery.flux import HELM_GROUP
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed, is_encrypted
from krmfn.review.baseline import FindingBaseline, as_old
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.side import Side
from krmfn.tenancy.labels import sync_options
from krmfn.tenancy.tenant import Tenant

# A value that something fills in later: a pipeline, a plugin, or SOPS.
_PLACEHOLDER = re.compile(r"\$\{|\$\(|\{\{|\$[A-Z_]{3}|^<[^<>]+>$|<path:|^ENC\[")


def of_rendering(pairing: Pairing) -> Iterator[Finding]:
    """Yields what keeps a unit or a deployer from rendering, and what was left out of a unit."""
    known = set(map(_essence, pairing.base.inventory.context.findings))
    yield from (
        one for one in pairing.merge.inventory.context.findings if _essence(one) not in known
    )
    for pair in pairing.changed:
        old, new = pairing.states(pair)
        if new and not pairing.is_bystander(new.unit):
            known = set(map(_essence, old.findings if old else ()))
            for finding in new.findings:
                # A program stops at its first error, so a second says nothing about the change.
                is_old = _essence(finding) in known or _was_broken(finding, old)
                yield as_old(finding) if is_old else finding
            yield from new.notes


def of_releases(steps: Sequence[Step], pairing: Pairing) -> Iterator[Finding]:
    """A HelmRelease is an ordinary object, so the plan lacks what its remote chart makes."""
    deployers = (pair.unit.deployer for pair in pairing.pairs)
    rendered = {
        one.resource.name for one in deployers if one and one.resource.kind == "HelmRelease"
    }
    releases = [step.item for step in steps if step.item.is_a("HelmRelease", HELM_GROUP)]
    if names := sorted({item.name for item in releases} - rendered):
        message = f"not rendered: the chart of the HelmRelease {format_list(names, 20)}"
        yield rules.NOT_RENDERED.found(message, releases[0].place(), "pass --fetch to render it")


def _essence(finding: Finding) -> object:
    return (
        finding.rule.id,
        finding.place and finding.place.file,
        re.sub(r"\d+", "", finding.message),
    )


def _was_broken(finding: Finding, old: Deployed | None) -> bool:
    return bool(old and old.has_failed and not old.objects and finding.rule is rules.RENDER_FAILED)


def of_objects(steps: Sequence[Step], pairing: Pairing, api: KubeAPI) -> Iterator[Finding]:
    """Validates each object that is applied, beside its version in the base."""
    apis: dict[int, KubeAPI] = {}
    unknown_kinds = set()
    for step in steps:
        if step.is_removal or step.item.spot is None or is_encrypted(step.item):
            continue
        if id(step.unit) not in apis:
            apis[id(step.unit)] = api.with_crds(pairing.merge.state(step.unit).objects)
        item, known = step.item, apis[id(step.unit)]
        findings = objects.check(item, known)
        earlier = objects.check(step.before, known) if step.before and findings else []
        new = compared(findings, [item], earlier, [step.before] if step.before else [])
        for finding in findings:
            if finding.rule is rules.UNKNOWN_KIND:
                if (item.api_version, item.kind) not in unknown_kinds:
                    unknown_kinds.add((item.api_version, item.kind))
                    yield finding._replace(severity="info")
            elif finding in new:
                weighed = _weighed(finding, step, pairing.base)
                yield pairing.tracer(step.unit)(weighed)
            elif finding.severity == "error":
                yield as_old(finding)


def compared(
    findings: Iterable[Finding],
    items: list[Resource],
    earlier: Iterable[Finding],
    earlier_items: list[Resource],
) -> list[Finding]:
    """Returns those of `findings` that are not among the `earlier` ones."""
    name = Resource({}).at()
    after = FindingBaseline(list(findings), [Tenant("", name, items, None)])
    return after.new_since(FindingBaseline(list(earlier), [Tenant("", name, earlier_items, None)]))


def _weighed(finding: Finding, step: Step, base: Side) -> Finding:
    """Only what the cluster is sure to refuse is an error."""
    item, deployer = step.item, step.unit.deployer
    options = [*sync_options(item), *(deployer.sync_options if deployer else ())]
    doubt = ""
    if _PLACEHOLDER.search(item.at(*finding.field).text):
        doubt = "unless something fills it in first"
    elif finding.rule is rules.UNKNOWN_FIELD and "Validate=false" in options:
        doubt = "with Validate=false it is dropped"
    elif finding.rule is rules.UNSERVED_KIND and _is_in_use(item, base):
        doubt = "the base uses it too, so this cluster may be older"
    if doubt:
        return finding._replace(severity="info", message=f"{finding.message} ({doubt})")
    return finding if finding.severity == "error" else finding._replace(severity="info")


def _is_in_use(item: Resource, base: Side) -> bool:
    written = base.inventory.context.written(item.kind, f"apiVersion: {item.api_version}")
    return any(other.api_version == item.api_version for _, other in written)
