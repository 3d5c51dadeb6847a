"""What Flux adds to kustomize: a kustomization for a folder with none, and variables."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from krmfn.core.data import dig, dig_map
from krmfn.core.globs import double_star
from krmfn.files.snapshot import ancestors, join, relative
from krmfn.kube.resource import Resource
from krmfn.render import kustomization
from krmfn.render.job import Job
from krmfn.render.kustomization import Kustomization

# What the source controller leaves out of a checkout.
_IGNORED = (
    ".github",
    ".circleci",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
)
_SUBSTITUTE = "kustomize.toolkit.fluxcd.io/substitute"
_VARIABLE = re.compile(r"\$\$|\$\{(#?)([A-Za-z_]\w*)((?:[^{}]|\{[^{}]*\})*)\}")
_OPERATOR = re.compile(r"(?s)(:[-=]|[-=]|\^\^?|,,?|##?|%%?|/[/#%]?|:)(.*)")


def generated(job: Job, folder: str) -> Kustomization:
    """Lists each YAML file below the folder. A folder with a kustomization stands for its own."""
    files, resources = job.snapshot, dict[str, None]()
    for path in files.below(folder):
        if path.endswith((".yaml", ".yml", "/Kustomization")) and not _is_ignored(job, path):
            above = [name for name in ancestors(path) if len(name) > len(folder) or folder == "."]
            bases = [name for name in above if kustomization.file_in(files, name)]
            resources[relative(bases[-1] if bases else path, folder)] = None
    return Kustomization(folder, {"resources": list(resources)})


def _is_ignored(job: Job, path: str) -> bool:
    """Follows each .sourceignore above the file. As in Git, the last pattern that matches wins."""
    is_ignored = any(name in _IGNORED for name in path.split("/"))
    for folder in reversed(list(ancestors(path))):
        if job.snapshot.is_file(file := join(folder, ".sourceignore")):
            job.reads.add(file)
            for line in job.snapshot.text(file).splitlines():
                if _matches(line.strip().removeprefix("!").rstrip("/"), relative(path, folder)):
                    is_ignored = not line.startswith("!")
    return is_ignored


def _matches(pattern: str, path: str) -> bool:

    if not pattern or pattern.startswith("#"):
        return False
    matches = double_star(pattern.lstrip("/") if "/" in pattern else f"**/{pattern}")
    return any(matches(name) for name in (path, *ancestors(path)) if name != ".")


def is_substituted(item: Resource) -> bool:
    return "disabled" not in (dig(item.labels, _SUBSTITUTE), item.annotations.get(_SUBSTITUTE))


def with_metadata(item: Resource, metadata: Mapping[str, object]) -> Resource:
    for key in ("labels", "annotations"):
        if added := dig_map(metadata, key):
            item = item.put(("metadata", key), item.at("metadata", key).mapping | added)
    return item


def substitute(text: str, variables: Mapping[str, str], keeps_unknown: bool = False) -> str:
    """Replaces `${name}` and its shell forms. For Flux, a variable with no value is empty."""

    def replacement(match: re.Match[str]) -> str:
        if match[0] == "$$":
            return "$"
        if keeps_unknown and match[2] not in variables and not re.match(":?[-=]", match[3]):
            return f"${{{match[2]}}}"
        value = variables.get(match[2], "")
        if match[1]:
            return str(len(value))
        if not (operation := _OPERATOR.fullmatch(match[3])):
            return match[0] if match[3] else value
        return _expanded(value, operation[1], substitute(operation[2], variables, keeps_unknown))

    return _VARIABLE.sub(replacement, text)


def _expanded(value: str, operator: str, word: str) -> str:
    if operator[-1] in "-=":
        return value or word
    if operator[0] in "^,":
        changed = value.upper() if operator[0] == "^" else value.lower()
        return changed if operator[1:] else changed[:1] + value[1:]
    if operator[0] in "#%":
        return next(_trimmed(value, operator, word), value)
    if operator == ":":
        if not (span := re.fullmatch(r"\s*(-?\d+)(?::(\d+))?", word)):
            return value
        return value[int(span[1]) :][: int(span[2]) if span[2] else None]
    old, _, new = word.partition("/")
    pattern = {"/#": "^{}", "/%": "{}$"}.get(operator, "{}").format(re.escape(old))
    return re.sub(pattern, lambda _: new, value, count=operator != "//")


def _trimmed(value: str, operator: str, pattern: str) -> Iterator[str]:
    """Yields the value less each matching prefix or suffix, for `##` and `%%` longest first."""
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if operator[1:] else lengths:
        cut = length if operator[0] == "#" else len(value) - length
        part, rest = (value[:cut], value[cut:])[:: 1 if operator[0] == "#" else -1]
        if fnmatchcase(part, pattern):
            yield rest
