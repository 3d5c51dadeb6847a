"""Fits a folder to a template: the shortest Member for it, and the files that go beside that."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.config.kinds import API_VERSION
from krmfn.core.data import Data, same
from krmfn.core.errors import InputError
from krmfn.core.findings import has_errors
from krmfn.engine.validation import validate
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.scaffold.conversion import comments, fields, parameters
from krmfn.scaffold.conversion.comments import Comment
from krmfn.scaffold.conversion.comparison import without_own
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.own_files import own_files
from krmfn.tenancy.expand import expand
from krmfn.tenancy.templates.loader import TemplateLoader


class Fit(NamedTuple):
    folder: Folder
    spec: Data  # Its `template` is a location.
    files: dict[str, bytes]
    comments: list[Comment]


class _Attempt(NamedTuple):
    spec: Data
    generated: list[Resource]
    cost: int


def fit(folder: Folder, locations: Sequence[str], templates: TemplateLoader) -> Fit:
    """Raises InputError if no template can give the folder's namespace."""
    attempts, errors = [], []
    for location in locations:
        try:
            attempts += _Fitter(folder, location, templates).attempts()
        except InputError as error:
            errors.append(error)
    if not attempts:
        # An invalid value is the likely cause, and its own line says more than the Member's field.
        invalid = [one for one in validate(folder.objects, KubeAPI()) if one.severity == "error"]
        raise InputError(*invalid) if invalid else errors[0]
    best = min(attempts, key=lambda attempt: attempt.cost)
    files, remarks = own_files(folder, {item.identity for item in best.generated})
    documents = (item.spot.document for item in best.generated if item.spot and remarks)
    known = {comment.text for document in documents for comment in comments.of_document(document)}
    return Fit(folder, best.spec, files, [one for one in remarks if one.text not in known])


class _Fitter:
    def __init__(self, folder: Folder, location: str, templates: TemplateLoader) -> None:
        self._folder, self._templates = folder, templates
        self._template = templates.load(location, templates.platform.spec)
        params = parameters.values(self._template, folder)
        self._base: Data = {"template": location, "params": params}

    def attempts(self) -> list[_Attempt]:
        """One for each tier, after one with none."""
        choices = self._base | {"addons": self._addons()}
        return [self._attempt(choices | {"tier": tier}) for tier in (None, *self._template.tiers)]

    def _attempt(self, choices: Data) -> _Attempt:
        folder = self._folder
        spec = choices | fields.fields(self._expand(choices), folder.objects, folder.name)
        pairs = fields.paired(self._expand(spec), folder.objects)
        spec["patches"] = list(fields.patches(pairs))
        generated = [ours.edited(theirs.data) for ours, theirs in pairs if theirs]
        # To drop an object of the template is worse than any number of fields.
        dropped = len(pairs) - len(generated)
        said = {key: value for key, value in spec.items() if value and key != "template"}
        return _Attempt(spec, generated, len(str(said)) + 1000 * dropped - 200 * len(generated))

    def _addons(self) -> list[str]:
        """Returns those whose objects the folder has, exactly."""
        have = {item.identity: item for item in self._folder.objects}
        taken, chosen = {item.identity for item in self._expand(self._base)}, []
        for name in self._template.addons if have.keys() - taken else ():
            try:
                objects = self._expand(self._base | {"addons": [name]})
            except InputError:
                continue
            added = {item.identity: item for item in objects if item.identity not in taken}
            if added and all(
                key in have and same(without_own(item).data, without_own(have[key]).data)
                for key, item in added.items()
            ):
                chosen.append(name)
                taken |= added.keys()
        return chosen

    def _expand(self, spec: Data) -> list[Resource]:
        head = {
            "apiVersion": API_VERSION,
            "kind": "Member",
            "metadata": {"name": self._folder.name},
        }
        member = Resource(head | {"spec": {key: value for key, value in spec.items() if value}})
        tenants, findings = expand(member, self._templates)
        if not tenants or has_errors(findings):
            raise InputError(*(found for found in findings if found.severity == "error"))
        return tenants[0].objects
