"""Turns fields of a Flux Kustomization or HelmRelease into options for kustomize and helm."""

import re
from collections.abc import Iterator

from krmfn.core.data import Data, dig
from krmfn.kube.resource import Field
from krmfn.render.job import as_text
from krmfn.render.source import PostRenderers


def patches(options: Field) -> Data:
    """A patch is inline. Flux has no field that names a file."""
    return {
        "images": options["images"].value,
        "patches": [
            {key: patch[key].value for key in ("patch", "target") if patch[key]}
            for patch in options["patches"]
        ],
        "patchesStrategicMerge": [as_text(one.value) for one in options["patchesStrategicMerge"]],
        "patchesJson6902": [
            {"target": patch["target"].value, "patch": as_text(patch["patch"].value)}
            for patch in options["patchesJson6902"]
        ],
    }


def post_renderers(spec: Field) -> PostRenderers | None:
    steps = [patches(one["kustomize"]) for one in spec["postRenderers"] if one["kustomize"]]
    metadata = spec["commonMetadata"].mapping
    takes_hooks = spec["postRenderStrategy"].text != "nohooks"
    return PostRenderers(steps, metadata, takes_hooks) if steps or metadata else None


def switches(spec: Field) -> Iterator[str]:
    install, upgrade = spec["install"], spec["upgrade"]
    yield "--skip-tests"
    installs_crds = install["crds"].text != "Skip" and not install["skipCRDs"]
    if installs_crds or upgrade["crds"].text not in ("", "Skip"):
        yield "--include-crds"
    if install["disableSchemaValidation"] or upgrade["disableSchemaValidation"]:
        yield "--skip-schema-validation"


def assignment(path: str, text: str, is_literal: bool) -> str:
    """Flux parses `path=text` with helm's own code for these flags."""
    if is_literal:
        return f"--set-string={path}=" + re.sub(r"[\\,{}\[\]]", r"\\\g<0>", text)
    if text[:1] == text[-1:] and text.startswith(("'", '"')):
        return f"--set-string={path}=" + text.strip("'\"")
    return f"--set={path}={text}"


def value_at(values: Data, path: str) -> object:
    """Returns what the values have at a targetPath."""
    return dig(values, *(key.replace("\\.", ".") for key in re.split(r"(?<!\\)\.", path)))
