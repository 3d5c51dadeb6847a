"""The files of a new platform repo."""

import os
import re
import shutil
import subprocess
from collections.abc import Container
from typing import NamedTuple

from krmfn.config import schemas
from krmfn.core import bundled
from krmfn.files.manifests import manifests_below
from krmfn.files.tree import DiskTree
from krmfn.tenancy import layout
from krmfn.yaml.emitter import scalar

SCHEMAS = ".krmfn"

_WORKFLOWS = {
    "github": ".github/workflows/krmfn.yaml",
    "gitea": ".gitea/workflows/krmfn.yaml",
    "gitlab": ".gitlab-ci.yml",
}


class Choices(NamedTuple):
    template: str
    ci: str
    deploy: str
    url: str
    team: str
    install_from: str | None
    image: str | None
    sidecar_image: str
    kpt: bool


def files(choices: Choices) -> dict[str, str]:
    """Returns the text of each file, by its path."""
    is_plugin = choices.deploy == "plugin"
    revision, folder = ("main", layout.MEMBERS) if is_plugin else ("deploy", layout.RENDERED)
    template = os.path.join(bundled.TEMPLATES, choices.template)
    texts = {layout.PLATFORM_FILES[0]: _text("platform.yaml")}
    for path in manifests_below(DiskTree(), template):
        texts[f"{layout.TEMPLATES}/member/{os.path.relpath(path, template)}"] = _read(path)
    texts[f"{layout.MEMBERS}/README.md"] = _text("members.md")
    values = {"url": scalar(choices.url), "revision": revision, "folder": folder}
    texts["apps/members.yaml"] = _text("applicationset.yaml", {choices.deploy}, **values)
    texts[_WORKFLOWS[choices.ci]] = _workflow(choices)
    for kind in ("Member", "Platform"):
        texts[f"{SCHEMAS}/{kind.lower()}.schema.json"] = schemas.as_text(schemas.schema_of(kind))
    if is_plugin:
        image = scalar(choices.sidecar_image)
        for name in ("kustomization", "plugin", "repo-server"):
            texts[f"argocd/{name}.yaml"] = _text(f"sidecar-{name}.yaml", image=image)
    else:
        texts[f"{SCHEMAS}/publish.sh"] = _text("publish.sh")
    if choices.kpt:
        texts |= {"Kptfile": _text("Kptfile.in"), ".krmignore": _text("krmignore.in")}
    return texts | {"CODEOWNERS": _code_owners([*texts, "policies/", "CODEOWNERS"], choices)}


def _workflow(choices: Choices) -> str:
    method = "image" if choices.image and not choices.install_from else "pip"
    family = "gitlab" if choices.ci == "gitlab" else "actions"
    variable = "$KRMFN_INSTALL_FROM" if family == "gitlab" else "${{ vars.KRMFN_INSTALL_FROM }}"
    source = choices.install_from or choices.image
    values = {
        "source": scalar(source) if source else variable,
        "image": scalar(choices.image or "", in_flow=True),
        "install": _text(f"actions-{method}.yaml").rstrip().replace("\n", "\n      "),
    }
    parts = [family, f"{family}-publish"] if choices.deploy == "branch" else [family]
    return "".join(_text(f"{part}.yaml", {choices.deploy, method}, **values) for part in parts)


def _code_owners(paths: list[str], choices: Choices) -> str:
    """Covers everything but the members' folders. Gitea's patterns are regular expressions."""
    owned = (path for path in paths if not path.startswith(layout.MEMBERS))
    text = "# The rules, and the CI check that enforces them, need the platform team's approval.\n"
    for top in dict.fromkeys(re.sub("/.*", "/", path) for path in owned):
        regex = re.escape(top) + (".*" if top.endswith("/") else "")
        text += f"{regex if choices.ci == 'gitea' else '/' + top} {choices.team}\n"
    return text


def _text(name: str, chosen: Container[str] = (), **values: str) -> str:
    """Fills in each `{{name}}`, and keeps a line that ends in `# if WORD` if that is chosen."""
    text = _read(os.path.join(os.path.dirname(__file__), "files", name))
    conditional = r"(?m)^(.*) # if (\w+)\n"
    text = re.sub(conditional, lambda line: f"{line[1]}\n" if line[2] in chosen else "", text)
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: values[slot[1]], text)


def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def origin_url(folder: str) -> str | None:
    """Returns the URL of the origin remote without its credentials."""
    if not (shutil.which("git") and os.path.exists(os.path.join(folder, ".git"))):
        return None
    command = ["git", "-C", folder, "remote", "get-url", "origin"]
    url = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    return re.sub(r"^(https?://)[^/]*@", r"\1", url) or None
