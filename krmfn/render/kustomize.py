"""Renders a member in the kustomize form, with the real kustomize."""

import os
import subprocess
import tempfile
from functools import partial

from krmfn.config import plugin
from krmfn.core import atomic, rules, settings
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.tree import DiskTree, Tree
from krmfn.kube import namespaces, stream
from krmfn.kube.resource import Field, Resource
from krmfn.render import baseline, programs
from krmfn.render.kustomize_errors import reason, without_secrets
from krmfn.render.kustomize_patches import check_patches
from krmfn.render.kustomize_scan import Scan
from krmfn.render.unit import Rendered, Unit
from krmfn.render.workloads import distribute
from krmfn.tenancy import kept, labels
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.templates.part import addons_in, refuse_placeholders
from krmfn.tenancy.tenant import Tenant
from krmfn.yaml import source, writer


def render(unit: Unit, repo: PlatformRepo) -> Rendered:
    tree, scan = repo.tree, Scan(repo.tree, unit.path, repo.root)
    fix = f"replace {scan.kustomization.file} with a Member: kustomize fills no placeholders"
    refuse_placeholders(tree, (item.file for item in scan.kustomizations[1:]), fix)
    try:
        objects = build(tree, unit.path, scan)
    except InputError as error:
        raise InputError(*without_secrets(error.findings, scan, tree)) from None
    candidates = [item for item in objects if item.is_a("Namespace")]
    if not candidates:
        message = "the folder makes no Namespace"
        missing = scan.kustomization.at().breaks(rules.NO_MEMBER_IN_FOLDER, message)
        raise InputError(missing, *scan.warnings)
    wanted = scan.kustomization.at("namespace")
    namespace = next((item for item in candidates if item.name == wanted.text), candidates[0])
    if not scan.templates and scan.calls_krmfn and labels.TEMPLATE in namespace.annotations:
        tenants, findings = _of_member(namespace, objects, repo)
    else:
        guaranteed, findings = _baseline(namespace, scan, repo)
        tenants = [Tenant(namespace.name, namespace.at("metadata", "name"), objects, guaranteed)]
        findings += kept.removed(tenants[0], objects)
    tenants = [
        one._replace(name_field=wanted) if one.name == wanted.text else one for one in tenants
    ]
    tenants, strays = distribute(tenants, unit.objects, unit.path)
    findings += strays + scan.warnings + check_patches(tree, unit.path, scan, objects)
    return Rendered(unit, tenants, findings, partial(_trace, scan, objects))


def build(tree: Tree, folder: str, scan: Scan) -> list[Resource]:
    """Returns what kustomize makes of a folder that has passed its scan. Raises InputError."""
    placeholders = isinstance(tree, DiskTree) and tree.placeholders
    file = scan.kustomization.file
    return _run(tree.on_disk(folder), file, with_krmfn=scan.calls_krmfn, placeholders=placeholders)


def _trace(scan: Scan, objects: list[Resource], finding: Finding) -> Finding:
    file, ref, path = scan.kustomization.file, finding.resource, finding.field
    if ref is None:
        return finding
    built = next((item for item in objects if item.ref == ref), None)
    for item in scan.sources:
        is_origin = (item.kind, item.name) == (ref.kind, ref.name)
        if built and is_origin and item.at(*path).value == built.at(*path).value:
            return finding._replace(place=item.place(*path))
    spot = scan.kustomization.spot
    lines = spot.document.source.text.split("\n") if spot else []
    for key in (step for step in reversed(path) if isinstance(step, str)):
        for number, line in enumerate(lines, 1):
            if key in line or key.replace("/", "~1") in line:
                return finding._replace(place=Place(file, number))
    return finding


def _of_member(
    namespace: Resource, objects: list[Resource], repo: PlatformRepo
) -> tuple[list[Tenant], list[Finding]]:
    """For a kustomization that has krmfn expand a Member."""
    member = labels.member_of(namespace)
    others = (item for item in objects if item.is_a("Namespace") and item is not namespace)
    siblings = [item for item in others if member and labels.member_of(item) == member]
    tenants, findings = baseline.split([namespace, *siblings], objects, repo.templates)
    if repo.root is not None:  # A repo has every allowed template, so any other is made up.
        findings = [finding._replace(severity="error") for finding in findings]
    return tenants, findings


def _baseline(
    namespace: Resource, scan: Scan, repo: PlatformRepo
) -> tuple[list[Resource] | None, list[Finding]]:
    if included := scan.templates.items():
        refusals = {
            folder: repo.templates.check_allowed(folder, entry) for folder, entry in included
        }
        # Beside a template and its add-ons, any other base is checked like the member's own files.
        allowed = [folder for folder, refusal in refusals.items() if not refusal]
        objects = [
            item
            for folder in allowed or refusals
            for item in _template(folder, scan.templates, repo)
        ]
        errors = [] if allowed else list(filter(None, refusals.values()))
        return namespaces.move(objects, namespace.name, is_template=True), errors
    message = "the kustomization includes no template, so nothing guards its namespace"
    fix = "list one of the Platform's templates under `components`"
    return None, [scan.kustomization.at().breaks(rules.TEMPLATE_NOT_ALLOWED, message, fix)]


def _template(folder: str, included: dict[str, Field], repo: PlatformRepo) -> list[Resource]:
    """kustomize builds a template that uses more fields than krmfn reads."""
    addons = [path for path in included if path in addons_in(repo.tree, folder).values()]
    try:
        template = repo.templates.load(folder, included[folder])
        return template.constant(tuple(map(os.path.basename, addons)))
    except InputError:
        with tempfile.TemporaryDirectory() as empty:
            lists: dict[str, list[str]] = {}
            for path in (folder, *addons):
                relative = os.path.relpath(repo.tree.real(path), os.path.realpath(empty))
                lists.setdefault(str(included[path].path[0]), []).append(relative)
            text = writer.write(lists, None)
            atomic.write(os.path.join(empty, "kustomization.yaml"), text)
            return _run(empty, folder, with_krmfn=False)


def _run(folder: str, name: str, *, with_krmfn: bool, placeholders: bool = False) -> list[Resource]:
    command = [*_command(with_krmfn), os.path.abspath(folder)]
    with tempfile.TemporaryDirectory() as plugins:
        # On this PATH there is no git to fetch a base with, and no docker to run an image.
        changes = {"PATH": plugins, "KUSTOMIZE_PLUGIN_HOME": plugins, settings.UNTRUSTED: "1"}
        changes |= dict.fromkeys(settings.CLUSTER_VARIABLES, "")  # The caller chooses among all.
        if with_krmfn:
            plugin.install_for_kustomize(plugins)
            atomic.write(os.path.join(plugins, "krmfn"), plugin.launcher(), executable=True)
        try:
            done = subprocess.run(
                command,
                env=os.environ | changes,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=programs.SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            message = f"kustomize did not finish in {programs.SECONDS} seconds"
            raise InputError(rules.KUSTOMIZE_FAILED.found(message, Place(name))) from None
    if done.returncode:
        message = f"kustomize failed: {reason(done.stderr)}"
        raise InputError(rules.KUSTOMIZE_FAILED.found(message, Place(name)))
    built = stream.read(source.from_bytes(done.stdout, name, placeholders=placeholders))
    return [stream.generated_by(item, name) for item in built]


def _command(with_krmfn: bool) -> list[str]:
    command = programs.kustomize("a member in the kustomize form")
    if with_krmfn:
        command += ["--enable-alpha-plugins", *(["--enable-exec"] if "build" in command else [])]
    return command
