"""A Platform's own `rules` and `policies`, on each member's objects."""

import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import chdir, nullcontext

from krmfn.config import extensions, kinds
from krmfn.core import rules, trust
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.settings import Settings
from krmfn.core.suggest import did_you_mean
from krmfn.functions import builtin_rules, optional_rules, registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.admission.policy_evaluator import is_binding, is_policy
from krmfn.kube.resource import Field, Resource
from krmfn.sources import address
from krmfn.tenancy import layout
from krmfn.tenancy.context import Reach, UntrustedPlatform
from krmfn.tenancy.files import Disk, Files, is_inside, manifests_below, objects_in
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.platform import POLICY_PREFIX
from krmfn.tenancy.tenant import Tenant

# These are about the policy. Any other finding is about the member.
_BROKEN = ("kcl-failed", "function-failed", "policy-not-evaluated")


class Policies:
    """What cannot be loaded is in `faults`. Without `fetches`, remote ones are passed over."""

    def __init__(self, library: TemplateLoader, *, fetches: bool = True) -> None:
        self._library, self._spec = library, library.platform.spec
        self._workplace = os.getcwd()  # A review loads them in the base, and runs them later.
        self._home = library.policy_home
        self._is_input = isinstance(library.platform, UntrustedPlatform)
        self.paths: list[str] = []
        self.faults: list[Finding] = []
        self._checks: list[tuple[builtin_rules.Check, Field]] = []
        self._prepared: list[ResourceList] = []
        try:
            self._checks = optional_rules.switched_on(self._spec["rules"])
            # The krmfn that started this one judges the result, by the policies that it trusts.
            entries = () if trust.is_untrusted() else self._spec["policies"]
            chosen = [one for one in entries if fetches or not address.is_remote(one.text)]
            self._prepare([item for entry in chosen for item in self._read(entry)])
            if len(chosen) == len(self._spec["policies"].texts):
                self.faults += self._stray_exceptions()
        except InputError as error:
            self.faults += map(_not_evaluated, error.findings)

    def findings(self, members: Sequence[Tenant], only: Container[str] | None) -> list[Finding]:
        """The rules see all members at once, and a policy sees one at a time."""
        objects = [(member.name, member.deployed) for member in members]
        owners = {item.ref: name for name, own in objects for item in own}
        try:
            found = optional_rules.findings(
                self._checks, [item for _, own in objects for item in own]
            )
        except InputError as error:
            found = list(map(_not_evaluated, error.findings))
        found = [
            one._replace(member=owners.get(one.resource, "")) if one.resource else one
            for one in found
        ]
        with chdir(self._workplace) if self._workplace != os.getcwd() else nullcontext():
            for policy in self._prepared:
                found += _judged(policy, [one for one in objects if only is None or one[0] in only])
        return self.faults + found

    def _read(self, entry: Field) -> list[Resource]:
        files: Files = self._library.files
        if address.is_remote(entry.text):
            from krmfn.kcl import anonymous
            from krmfn.sources import resolver

            resolve = anonymous.resolve if self._is_input else resolver.resolve
            fetched = resolve(
                entry.text, entry, Settings().with_environment(), resolver.login_for("")
            )
            self.faults += fetched.warnings(entry)
            files, path = Disk(), fetched.path
        else:
            path = os.path.normpath(os.path.join(self._home, entry.text))
            self.paths.append(path)
            self._require_in_repo(path, entry)
        if path.endswith(".k"):
            return [_program(path, entry)]
        if not (files.is_file(path) or files.is_folder(path)):
            message = f"there is no file or folder {show(path)}"
            raise InputError(entry.breaks(rules.POLICY_NOT_EVALUATED, message, "correct the path"))
        paths = manifests_below(files, path) if files.is_folder(path) else [path]
        paths = [each for each in paths if not layout.is_test_case(files, os.path.dirname(each))]
        items = [item for each in paths for item in objects_in(files, each)]
        if not any(map(_is_config, items)):
            if os.path.isdir(path) and any(name.endswith(".k") for name in os.listdir(path)):
                return [_program(path, entry)]
            fix = "put a KCLRun, a ValidatingAdmissionPolicy or a Pipeline there, or a KCL module"
            raise InputError(
                entry.breaks(rules.POLICY_NOT_EVALUATED, f"{path} holds no policy", fix)
            )
        if not any(
            item.kind in ("KCLRun", "Pipeline") or item.at("data", "function") for item in items
        ):
            self._refuse_idle_programs(path, entry)
        return [item for item in items if not krm_annotations.is_kustomization(item)]

    def _refuse_idle_programs(self, folder: str, entry: Field) -> None:
        """KCL beside other policies, which nothing runs, would seem to be in force."""
        listed = [os.path.join(self._home, one) for one in self._spec["policies"].texts]
        others = {os.path.normpath(one) for one in listed} - {folder}
        for parent, _, names in os.walk(folder):
            for path in (os.path.join(parent, name) for name in names if name.endswith(".k")):
                if not any(is_inside(path, other) for other in others):
                    fix = "list it under `policies` too, or write a KCLRun for it"
                    raise InputError(
                        entry.breaks(rules.POLICY_NOT_EVALUATED, f"nothing runs {path}", fix)
                    )

    def _require_in_repo(self, path: str, entry: Field) -> None:
        files, root = self._library.files, self._library.root
        if root is not None and not is_inside(files.real(path), files.real(root)):
            is_beside = is_inside(files.real(path), files.real(self._home or "."))
            if not is_beside:
                message = f"{entry.text} is outside the repo"
                raise InputError(entry.breaks(rules.POLICY_NOT_EVALUATED, message, "move it in"))
        members = files.real(os.path.join(root or self._home, layout.MEMBERS))
        if is_inside(files.real(path), members) or is_inside(members, files.real(path)):
            message = f"{entry.text} takes in what members write"
            fix = "keep the policies in a folder of their own"
            raise InputError(entry.breaks(rules.POLICY_NOT_EVALUATED, message, fix))

    def _prepare(self, items: list[Resource]) -> None:
        beside = [item for item in items if not _is_config(item)]
        admission = [item for item in items if is_policy(item)]
        params = {item.at("spec", "paramKind", "kind").text for item in admission}
        for item in beside:
            if is_binding(item) and item.at("spec", "policyName").text not in (
                one.name for one in admission
            ):
                message = f"{item.ref} binds a policy that is not here"
                raise InputError(
                    item.at("spec", "policyName").breaks(rules.POLICY_NOT_EVALUATED, message)
                )
            if not (is_binding(item) or item.kind in params):
                message = f"{item.ref} is neither a policy nor the params of one"
                raise InputError(item.at("kind").breaks(rules.POLICY_NOT_EVALUATED, message))
        reach = Reach("files", home=self._home, is_input=self._is_input)
        for config in filter(_is_config, items):
            prepared = registry.prepare(ResourceList([], config, reach=reach, beside=beside))
            full = prepared.spec.resource
            if "validate" not in registry.modes_of(full) or full.kind in ("Member", "Platform"):
                message = f"{full.kind} is no validator, and a Platform changes nothing"
                raise InputError(config.at("kind").breaks(rules.POLICY_NOT_EVALUATED, message))
            self._prepared.append(prepared._replace(mode="validate"))

    def _stray_exceptions(self) -> Iterator[Finding]:
        known = list(map(_id, self._prepared))
        for rule in (exception["rule"] for exception in self._spec["exceptions"]):
            if rule.text.startswith(POLICY_PREFIX) and rule.text not in known:
                message = f"there is no {rule.text}{did_you_mean(rule.text, known)}"
                yield rule.breaks(rules.POLICY_NOT_EVALUATED, message, "name one of `policies`")


def _is_config(item: Resource) -> bool:
    if item.is_a("ConfigMap") or is_binding(item):
        return bool(item.at("data", "function"))
    is_known = kinds.is_built_in(item) or krm_annotations.is_ours(item)
    return is_known or item.kind in extensions.names(extensions.FUNCTIONS)


def _program(path: str, entry: Field) -> Resource:
    """A module with no KCLRun is named after its file, its folder or its repository."""
    last = os.path.basename(entry.text.partition("?")[0].rstrip("/"))
    name = re.split("[@:]", last)[0].removesuffix(".k")
    head = {"apiVersion": kinds.api_version_of("KCLRun"), "kind": "KCLRun"}
    spec = {"source": os.path.abspath(path)}
    return Resource({**head, "metadata": {"name": name}, "spec": spec}, entry.spot)


def _id(policy: ResourceList) -> str:
    config = policy.spec.resource
    return POLICY_PREFIX + (config.name or config.kind.lower())


def _judged(policy: ResourceList, members: list[tuple[str, list[Resource]]]) -> Iterator[Finding]:
    """A policy that cannot run at all is tried once, and not for a thousand members."""
    for name, objects in members:
        try:
            results = registry.call(policy._replace(items=objects)).results
        except InputError as error:
            yield from map(_not_evaluated, error.findings)
            return
        for found in results:
            if found.rule.id in _BROKEN and found.severity == "error":
                yield _not_evaluated(found)._replace(member=name)
            elif found.rule.id in (*_BROKEN, "source-not-pinned", "kcl-confined"):
                yield found
            else:
                severity = "error" if found.rule is rules.PODS_DENIED else found.severity
                rule = found.rule._replace(id=_id(policy), waivable=True)
                place = found.place or Place(policy.spec.resource.file)
                yield found._replace(rule=rule, severity=severity, member=name, place=place)


def _not_evaluated(finding: Finding) -> Finding:
    return finding._replace(rule=rules.POLICY_NOT_EVALUATED)
