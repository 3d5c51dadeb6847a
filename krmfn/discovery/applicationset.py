"""The Applications that an ApplicationSet makes."""

from collections.abc import Iterator
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data, dig, dig_map, dig_text, merged, put
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.discovery.context import Context
from krmfn.discovery.generators import Generators, kind_of
from krmfn.discovery.templating import Templating
from krmfn.gotemplate.values import TemplateError, UnsupportedError
from krmfn.kube.resource import Field, Resource
from krmfn.yaml import lenient
from krmfn.yaml.source import Source

FINALIZER = "resources-finalizer.argocd.argoproj.io"


def applications(item: Resource, place: Place, context: Context) -> list[Resource]:
    """If any generator fails, Argo CD makes and deletes nothing. So then there are none."""
    spec, found = item.at("spec"), list[Resource]()
    templating = Templating(spec["goTemplate"].value is True, spec["goTemplateOptions"].texts)
    for generator in spec["generators"]:
        try:
            found += _generated(item, generator, context, templating)
        except UnsupportedError as error:
            context.gap(f"the ApplicationSet {item.name}: {error}", place, item.data)
            context.stalled.add(item.identity)
        except (TemplateError, InputError) as error:
            why = str(error) if isinstance(error, TemplateError) else _first(error)
            return _fail(item, why, place, context)
    names = [application.name for application in found]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        return _fail(item, f"it makes two Applications named {twice}", place, context)
    return found


def _first(error: InputError) -> str:
    return f"{error.findings[0].place}: {error.findings[0].message}"


def _fail(item: Resource, why: str, place: Place, context: Context) -> list[Resource]:
    message = f"the ApplicationSet {item.name} fails: {why}"
    context.findings.append(rules.RENDER_FAILED.found(message, place, "correct the ApplicationSet"))
    context.stalled.add(item.identity)
    return []


def _generated(
    item: Resource, generator: Field, context: Context, templating: Templating
) -> Iterator[Resource]:
    """Each is made once, however often the set is followed, and for both revisions."""
    own = _without_empty(generator[kind_of(generator.value)]["template"].mapping)
    template = merged(item.at("spec", "template").mapping, own)
    made = context.snapshot.store.parsed.setdefault((_application, item, generator.path), {})
    for parameters in Generators(context, templating).parameters(generator.value):
        if (key := repr(parameters)) not in made:
            made[key] = _application(item, template, parameters, templating)
        yield made[key]


def _application(
    item: Resource, template: Data, parameters: Data, templating: Templating
) -> Resource:
    spec, data = item.at("spec"), templating.fill(template, parameters)
    if patch := templating.fill(spec["templatePatch"].text, parameters):
        data = _patched(data, patch)
    metadata = dig_map(data, "metadata") | {"namespace": item.namespace}
    keeps_resources = spec["syncPolicy"]["preserveResourcesOnDeletion"]
    if not (keeps_resources or metadata.get("finalizers")):
        metadata["finalizers"] = [FINALIZER]
    if not dig_text(metadata, "name"):
        raise TemplateError("an Application has no name")
    header = {"apiVersion": item.api_version, "kind": "Application"}
    return Resource({**header, "metadata": metadata, "spec": dig_map(data, "spec")})


def _patched(data: Data, patch: str) -> Data:
    """A patch cannot move an Application to another project."""
    project = dig(data, "spec", "project")
    for value in lenient.documents(Source(patch, "templatePatch")):
        data = merged(data, dig_map(value.data), null_removes=True)
    return dict(put(data | {"spec": dig_map(data, "spec")}, ("spec", "project"), project))


def _without_empty(value: Any) -> Any:
    """A generator's template must have every required field, and an empty one overrides nothing."""
    if not isinstance(value, dict):
        return value
    return {key: kept for key, item in value.items() if (kept := _without_empty(item))}
