"""What the API server would refuse, in any repo. Only what the change brings in counts."""

import re
from collections.abc import Iterable, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.discovery.flux import HELM_GROUP
from krmfn.engine import admission
from krmfn.engine.cluster import Cluster
from krmfn.engine.validation import admitted
from krmfn.kube.checks import objects
from krmfn.kube.placeholders import is_placeholder
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED
from krmfn.render.deployed import Deployed, is_encrypted
from krmfn.review import applying
from krmfn.review.baseline import FindingBaseline, as_old
from krmfn.review.deployers import flux
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.side import Side
from krmfn.tenancy.labels import sync_options
from krmfn.tenancy.tenant import Tenant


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
    rendered = {one.resource.name for one in deployers if one and flux.is_release(one)}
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


def of_objects(steps: Sequence[Step], pairing: Pairing, cluster: Cluster) -> Iterator[Finding]:
    """Sends each step of one unit to the model of the API server."""
    unit, before = steps[0].unit, applying.before(steps)
    applied = {
        step.item: step
        for step in steps
        if not (step.is_removal or step.item.spot is None or is_encrypted(step.item))
    }
    api, checked, is_default = cluster.api, {}, cluster.api.schema is BUNDLED
    if applied:
        api = cluster.api_for(list(applied)).with_crds(pairing.merge.state(unit).objects)
    for item, step in applied.items():
        checked[item] = findings = before.check(item, api)
        earlier = objects.check(step.before, api) if step.before and findings else []
        olds = [step.before] if step.before else []
        new = set(compared(findings, [item], earlier, olds) if findings else ())
        for finding in findings:
            if finding.rule is rules.UNKNOWN_KIND:
                yield finding._replace(severity="info")
            elif finding in new or finding.rule is rules.UPDATE_REFUSED:
                yield pairing.tracer(unit)(_weighed(finding, step, pairing.base, is_default))
            elif finding.severity == "error":
                yield as_old(finding)
    for finding in admitted(checked, api, before, with_pods=False):
        yield pairing.tracer(unit)(finding)
    if api.state and before.removed:
        yield from admission.deletions(before.removed, api)


def once_for_each_kind(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Says only once that a kind is unknown."""
    unknown = set()
    for finding in findings:
        if finding.rule is not rules.UNKNOWN_KIND or finding.message not in unknown:
            yield finding
        if finding.rule is rules.UNKNOWN_KIND:
            unknown.add(finding.message)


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


def _weighed(finding: Finding, step: Step, base: Side, is_default: bool) -> Finding:
    """Only what the cluster is sure to refuse is an error. `is_default` is about its version."""
    item, deployer = step.item, step.unit.deployer
    options = [*sync_options(item), *(deployer.sync_options if deployer else ())]
    doubt = ""
    versions = (item, step.before) if finding.rule is rules.UPDATE_REFUSED else (item,)
    if any(is_placeholder(version.at(*finding.field).text) for version in versions if version):
        doubt = "unless something fills it in first"
    elif finding.rule is rules.UNKNOWN_FIELD and "Validate=false" in options:
        doubt = "with Validate=false it is dropped"
    elif finding.rule is rules.UNSERVED_KIND and is_default and _is_in_use(item, base):
        doubt = "the base uses it too, so this cluster may be older"
    if doubt:
        return finding._replace(severity="info", message=f"{finding.message} ({doubt})")
    if finding.severity == "error" or finding.rule is rules.NEEDS_LIVE_STATE:
        return applying.weighed(finding, step)
    return finding._replace(severity="info")


def _is_in_use(item: Resource, base: Side) -> bool:
    written = base.inventory.context.written(item.kind, f"apiVersion: {item.api_version}")
    return any(other.api_version == item.api_version for _, other in written)
