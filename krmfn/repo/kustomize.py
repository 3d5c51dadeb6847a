"""Members in the plain kustomize form, built by the real kustomize."""

import os
import shutil
import subprocess
import tempfile

from krmfn.core import atomic, rules, trust
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place
from krmfn.krm import plugin
from krmfn.kube import namespaces, stream
from krmfn.kube.resource import Field, Resource
from krmfn.kube.target import Target
from krmfn.repo.forecast import Forecast
from krmfn.repo.kustomization import Survey
from krmfn.repo.kustomize_errors import without_secrets
from krmfn.tenancy import labels, rendered
from krmfn.tenancy.files import Files
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.tenant import Tenant
from krmfn.yaml import source, writer

_SECONDS = 120


class Kustomized:
    """One folder's objects. Raises InputError if it cannot be built."""

    def __init__(self, folder: str, root: str | None, files: Files) -> None:
        self._survey = Survey(folder, root, files)
        self.file = self._survey.kustomization.file
        self.templates = list(self._survey.templates)
        try:
            self.objects = _build(folder, self.file, with_krmfn=self._survey.calls_krmfn)
        except InputError as error:
            raise InputError(*without_secrets(error.findings, self._survey, files)) from None
        self._forecast = Forecast(folder, files)

    def member(self, library: TemplateLoader) -> tuple[Tenant, list[Finding]]:
        found = [item for item in self.objects if item.is_a("Namespace")]
        if not found:
            message = "the folder makes no Namespace"
            fault = self._survey.kustomization.at().breaks(rules.NO_MEMBER_IN_FOLDER, message)
            raise InputError(fault, *self._survey.warnings)
        wanted = self._survey.kustomization.at("namespace")
        namespace = next((item for item in found if item.name == wanted.text), found[0])
        baseline, findings = self._baseline(namespace, library)
        name_field = wanted if wanted.text == namespace.name else namespace.at("metadata", "name")
        findings += self._survey.warnings + self._idle_patches()
        return Tenant(namespace.name, name_field, self.objects, baseline), findings

    def traced(self, finding: Finding) -> Finding:
        """kustomize's output has no file or line, so the value is looked for in its input."""
        if finding.place != Place(self.file) or finding.resource is None:
            return finding
        ref, path = finding.resource, finding.field
        built = next((item for item in self.objects if item.ref == ref), None)
        for item in self._survey.sources:
            if (
                built
                and (item.kind, item.name) == (ref.kind, ref.name)
                and item.at(*path).value == built.at(*path).value
            ):
                return finding._replace(place=item.place(*path))
        spot = self._survey.kustomization.spot
        lines = spot.document.source.text.split("\n") if spot else []
        for key in (step for step in reversed(path) if isinstance(step, str)):
            for number, line in enumerate(lines, 1):
                if key in line or key.replace("/", "~1") in line:
                    return finding._replace(place=Place(self.file, number))
        return finding

    def _idle_patches(self) -> list[Finding]:
        """Where the forecast cannot follow, a target must match some input or output."""
        anything = [*self._survey.sources, *self._forecast.objects, *self.objects]
        targets = (Target(entry["target"]) for entry in self._forecast.unsure)
        idle = [
            target.no_match(anything)
            for target in targets
            if not any(map(target.selects, anything))
        ]
        return self._forecast.findings + idle

    def _baseline(
        self, namespace: Resource, library: TemplateLoader
    ) -> tuple[list[Resource] | None, list[Finding]]:
        included = self._survey.templates
        findings = [
            found for folder, entry in included.items() if (found := library.refusal(folder, entry))
        ]
        if included:
            objects = [
                item
                for folder, entry in included.items()
                for item in _template(folder, entry, library)
            ]
            return namespaces.move(objects, namespace.name), findings
        if self._survey.calls_krmfn and labels.TEMPLATE in namespace.annotations:
            baseline, findings = rendered.baseline_of(namespace, library)
            # Here every allowed template is in reach, so one that is not has been made up.
            is_in_repo = library.root is not None
            return baseline, [
                found._replace(severity="error") if is_in_repo else found for found in findings
            ]
        message = "the kustomization includes no template, so nothing guards its namespace"
        fix = "list one of the Platform's templates under `components`"
        return None, [
            self._survey.kustomization.at().breaks(rules.TEMPLATE_NOT_ALLOWED, message, fix)
        ]


def _template(folder: str, entry: Field, library: TemplateLoader) -> list[Resource]:
    """kustomize itself builds a template that uses more than krmfn reads."""
    try:
        return library.load(folder, entry).objects
    except InputError:
        with tempfile.TemporaryDirectory() as empty:
            including = {
                str(entry.path[0]): [
                    os.path.relpath(os.path.realpath(folder), os.path.realpath(empty))
                ]
            }
            atomic.write(os.path.join(empty, "kustomization.yaml"), writer.write(including, None))
            return _build(empty, folder, with_krmfn=False)


def _build(folder: str, name: str, *, with_krmfn: bool) -> list[Resource]:
    command = [*_program(with_krmfn), os.path.abspath(folder)]
    with tempfile.TemporaryDirectory() as home:
        # On this PATH there is no git to fetch a base with, and no docker to run an image.
        environment = {
            **os.environ,
            "PATH": home,
            "KUSTOMIZE_PLUGIN_HOME": home,
            trust.VARIABLE: "1",
        }
        if with_krmfn:
            plugin.install_for_kustomize(home)
            atomic.write(os.path.join(home, "krmfn"), plugin.launcher(), executable=True)
        try:
            done = subprocess.run(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            message = f"kustomize did not finish in {_SECONDS} seconds"
            raise InputError(rules.KUSTOMIZE_FAILED.found(message, Place(name))) from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("Error: ")
        raise InputError(rules.KUSTOMIZE_FAILED.found(f"kustomize failed: {said}", Place(name)))
    built = stream.read(source.from_bytes(done.stdout, name))
    return [
        Resource(item.data, item.spot and item.spot._replace(file=Place(name))) for item in built
    ]


def _program(with_krmfn: bool) -> list[str]:
    plugins = ["--enable-alpha-plugins"] * with_krmfn
    if kustomize := shutil.which("kustomize"):
        return [kustomize, "build", *plugins, *["--enable-exec"] * with_krmfn]
    if kubectl := shutil.which("kubectl"):
        return [kubectl, "kustomize", *plugins]
    raise UsageError("a member in the plain kustomize form needs kustomize or kubectl on the PATH")
