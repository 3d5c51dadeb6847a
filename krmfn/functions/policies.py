"""A Platform's `rules` and `policies`, as the callables that the engine takes.

Each reports its own load errors whenever it is called, also with no members.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from krmfn.config import extensions, kinds
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.engine.cluster import Cluster
from krmfn.files.manifests import manifests_below, objects_in
from krmfn.files.tree import DiskTree, is_inside
from krmfn.functions import optional_rules, registry
from krmfn.functions.builtin_rules import Check
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.admission.policy_evaluator import is_binding, is_policy
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Field, Resource
from krmfn.sources import address
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import Tenant, by_member

# These are about the policy. Any other finding is about the member.
_FAILURES = (rules.KCL_FAILED, rules.FUNCTION_FAILED, rules.POLICY_NOT_EVALUATED)
_NOTES = (*_FAILURES, rules.SOURCE_NOT_PINNED, rules.KCL_CONFINED)


class _Enabled(NamedTuple):
    check: Check
    setting: Field
    members: dict[str, None]  # An ordered set.


class OptionalRules:
    """The Platform's `rules`, as its `overrides` leave them for each member.

    A rule across members sees them all, and reports on those for whom it is enabled.
    """

    def __init__(self, platform: Platform) -> None:
        self._platform = platform

    def __call__(self, tenants: Sequence[Tenant], cluster: Cluster) -> Iterator[Finding]:
        if not self._platform.has_rules:
            return
        try:
            for layer in self._platform.layers:  # Also one that is for no member yet.
                optional_rules.enabled(layer["rules"])
            yield from self._findings(by_member((*cluster.tenants, *tenants)))
        except InputError as error:
            yield from map(_not_evaluated, error.findings)

    def _findings(self, members: dict[str, list[Tenant]]) -> Iterator[Finding]:
        objects = {
            name: [item for tenant in own for item in tenant.deployed]
            for name, own in {"": [], **members}.items()  # A finding may be about no member.
        }
        owners: dict[object, str] = {item.ref: name for name in objects for item in objects[name]}
        for check, setting, names in self._enabled(objects):
            # A built-in rule with a list judges each object alone, and need not see the others'.
            is_alone = check.rule.id in rules.BY_ID and setting.value is not True
            items = [item for name in (names if is_alone else objects) for item in objects[name]]
            for finding in optional_rules.findings([(check, setting)], items):
                if (name := owners.get(finding.resource, "")) in names:
                    yield finding._replace(member=name)

    def _enabled(self, members: Iterable[str]) -> Iterable[_Enabled]:
        """Returns each rule once for each of its settings."""
        found: dict[tuple[str, str], _Enabled] = {}
        for name in members:
            settings = self._platform.for_member(name).spec["rules"]
            for check, setting in optional_rules.enabled(settings):
                key = (check.rule.id, repr(setting.value))
                found.setdefault(key, _Enabled(check, setting, {})).members[name] = None
        return found.values()


class PolicySet:
    """The Platform's `policies`. Each sees one member at a time.

    Without `fetches`, the remote ones are left out.
    """

    def __init__(self, repo: PlatformRepo, *, fetches: bool = True) -> None:
        self._repo, self._tree, self._spec = repo, repo.tree, repo.platform.spec
        self.paths: list[str] = []
        self._load_findings: list[Finding] = []
        self._policies: list[ResourceList] = []
        # The krmfn that started an untrusted one checks its result, by the policies it trusts.
        entries = () if repo.settings.is_untrusted else self._spec["policies"]
        chosen = [entry for entry in entries if fetches or not address.is_remote(entry.text)]
        try:
            self._prepare([item for entry in chosen for item in self._read(entry)])
            if len(chosen) == len(self._spec["policies"].texts) and (chosen or self._spec["rules"]):
                self._load_findings += self._check_names()
        except InputError as error:
            self._load_findings += map(_not_evaluated, error.findings)

    def __call__(self, tenants: Sequence[Tenant], cluster: Cluster) -> Iterator[Finding]:
        yield from self._load_findings
        for policy in self._policies:
            yield from _run(policy, tenants, cluster)

    def _read(self, entry: Field) -> list[Resource]:
        tree = self._tree
        if address.is_remote(entry.text):
            tree, path = DiskTree(), self._fetch(entry)
        else:
            path = self._repo.policy_path(entry.text)
            self.paths.append(path)
            self._require_in_repo(path, entry)
        on_disk = tree.on_disk(path)
        if path.endswith(".k"):
            return [_kcl_run(on_disk, entry)]
        if not (tree.is_file(path) or tree.is_folder(path)):
            raise _unusable(entry, f"there is no file or folder {show(path)}", "correct the path")
        files = manifests_below(tree, path) if tree.is_folder(path) else [path]
        files = [file for file in files if not layout.is_test_case(tree, os.path.dirname(file))]
        items = [item for file in files for item in objects_in(tree, file)]
        if not any(map(_is_config, items)):
            if os.path.isdir(on_disk) and any(name.endswith(".k") for name in os.listdir(on_disk)):
                return [_kcl_run(on_disk, entry)]
            fix = "put a KCLRun, a ValidatingAdmissionPolicy or a Pipeline there, or a KCL module"
            raise _unusable(entry, f"{path} holds no policy", fix)
        if not any(
            item.kind in ("KCLRun", "Pipeline") or item.at("data", "function") for item in items
        ):
            self._refuse_unused_programs(path, entry)
        return [item for item in items if not krm_annotations.is_kustomization(item)]

    def _fetch(self, entry: Field) -> str:
        from krmfn.kcl import anonymous
        from krmfn.sources import resolver

        resolve = resolver.resolve if self._repo.platform.is_trusted else anonymous.resolve
        fetched = resolve(entry.text, entry, self._repo.settings, resolver.login_for(""))
        self._load_findings += fetched.warnings(entry)
        return fetched.path

    def _refuse_unused_programs(self, folder: str, entry: Field) -> None:
        """A KCL file that nothing runs would seem to be in force like the policies beside it."""
        others = set(map(self._repo.policy_path, self._spec["policies"].texts)) - {folder}
        top = self._tree.on_disk(folder)
        for parent, _, names in os.walk(top):
            for name in (name for name in names if name.endswith(".k")):
                path = os.path.join(folder + parent.removeprefix(top), name)
                if not any(is_inside(path, other) for other in others):
                    fix = "list it under `policies` too, or write a KCLRun for it"
                    raise _unusable(entry, f"nothing runs {path}", fix)

    def _require_in_repo(self, path: str, entry: Field) -> None:
        real, root, start = self._tree.real, self._repo.root, self._repo.policy_path(".")
        if root is not None and not any(is_inside(real(path), real(top)) for top in (root, start)):
            raise _unusable(entry, f"{entry.text} is outside the repo", "move it in")
        members = real(layout.members_path(root or start))
        if is_inside(real(path), members) or is_inside(members, real(path)):
            message = f"{entry.text} includes files that members write"
            raise _unusable(entry, message, "keep the policies in a folder of their own")

    def _prepare(self, items: list[Resource]) -> None:
        beside = [item for item in items if not _is_config(item)]
        admission = list(filter(is_policy, items))
        params = {item.at("spec", "paramKind", "kind").text for item in admission}
        for item in beside:
            bound = item.at("spec", "policyName")
            if is_binding(item) and bound.text not in (policy.name for policy in admission):
                raise _unusable(bound, f"{item.ref} binds a policy that is not here")
            if not (is_binding(item) or item.kind in params):
                message = f"{item.ref} is neither a policy nor the params of one"
                raise _unusable(item.at("kind"), message)
        context = RunContext(
            "files",
            self._tree,
            self._repo.settings,
            folder=self._repo.policy_path("."),
            is_config_from_input=not self._repo.platform.is_trusted,
        )
        for config in filter(_is_config, items):
            prepared = registry.prepare(ResourceList([], config, context=context, beside=beside))
            full = prepared.spec.resource
            if "validate" not in registry.modes_of(full) or full.kind in ("Member", "Platform"):
                message = f"{full.kind} is no validator, and a Platform changes nothing"
                raise _unusable(config.at("kind"), message)
            self._policies.append(prepared._replace(mode="validate"))

    def _check_names(self) -> Iterator[Finding]:
        """Checks the policies that `exceptions` and `severities` name."""
        known, platform = list(map(_rule_id, self._policies)), self._repo.platform
        named = [(one.rule, one.entry["rule"]) for one in platform.exceptions]
        named += ((entry.key, entry) for layer in platform.layers for entry in layer["severities"])
        for name, field in named:
            if name.startswith(rules.POLICY_PREFIX) and name not in known:
                message = f"there is no {name}{did_you_mean(name, known)}"
                yield field.breaks(rules.POLICY_NOT_EVALUATED, message, "name one of `policies`")


def _is_config(item: Resource) -> bool:
    if item.is_a("ConfigMap") or is_binding(item):
        return bool(item.at("data", "function"))
    is_known = kinds.is_built_in(item) or krm_annotations.is_krmfn_kind(item)
    return is_known or item.kind in extensions.names(extensions.FUNCTIONS)


def _kcl_run(path: str, entry: Field) -> Resource:
    """A module with no KCLRun is named after its file, its folder or its repository."""
    last = os.path.basename(entry.text.partition("?")[0].rstrip("/"))
    name = re.split("[@:]", last)[0].removesuffix(".k")
    head = {"apiVersion": kinds.api_version_of("KCLRun"), "kind": "KCLRun"}
    spec = {"source": os.path.abspath(path)}
    return Resource({**head, "metadata": {"name": name}, "spec": spec}, entry.spot)


def _rule_id(policy: ResourceList) -> str:
    config = policy.spec.resource
    return rules.POLICY_PREFIX + (config.name or config.kind.lower())


def _run(policy: ResourceList, tenants: Sequence[Tenant], cluster: Cluster) -> Iterator[Finding]:
    """A policy that cannot run at all is tried once, and not for a thousand members."""
    inputs = [(tenant.name, tenant.deployed) for tenant in tenants]
    members = {tenant.name: tenant.member for tenant in tenants}
    removed: dict[str, list[Resource]] = {}
    if cluster.before and is_policy(policy.spec.resource):
        for item in cluster.before.removed:
            removed.setdefault(namespace_of(item), []).append(item)
        inputs += ((name, []) for name in removed.keys() - members.keys())
    for name, items in inputs:
        before = cluster.before and cluster.before.removing(removed.get(name, ()))
        try:
            results = _results(policy._replace(items=items), Cluster(cluster.api, before=before))
        except InputError as error:
            yield from map(_not_evaluated, error.findings)
            return
        for finding in results:
            if finding.rule in _FAILURES and finding.severity == "error":
                yield _not_evaluated(finding)._replace(member=members.get(name, name))
            elif finding.rule in _NOTES:
                yield finding
            else:
                yield finding._replace(
                    rule=finding.rule._replace(id=_rule_id(policy), waivable=True),
                    severity="error" if finding.rule is rules.PODS_DENIED else finding.severity,
                    member=members.get(name, name),
                    place=finding.place or Place(policy.spec.resource.file),
                )


def _results(policy: ResourceList, cluster: Cluster) -> list[Finding]:
    """An admission policy sees the changes, and also each object as new, as it does in a build."""

    def run(cluster: Cluster) -> Sequence[Finding]:
        return registry.call(
            policy._replace(context=policy.context._replace(cluster=cluster))
        ).results

    as_new, config = run(cluster._replace(before=None)), policy.spec.resource
    if not (cluster.before and is_policy(config)):
        return list(as_new)
    about_objects = (finding for finding in as_new if finding.resource != config.ref)
    return deduplicate([*about_objects, *run(cluster)])


def _unusable(field: Field, message: str, fix: str = "") -> InputError:
    return InputError(field.breaks(rules.POLICY_NOT_EVALUATED, message, fix))


def _not_evaluated(finding: Finding) -> Finding:
    return finding._replace(rule=rules.POLICY_NOT_EVALUATED)
