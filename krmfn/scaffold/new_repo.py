"""The files of a new platform repo."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Container
from typing import NamedTuple

from krmfn.config import schemas
from krmfn.core import bundled
from krmfn.files.manifests import (
    manifests_below,
)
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
    """The text of each file, by its path."""
    is_plugin = choices.deploy == "plugin"
    revision, folder = ("main", layout.MEMBERS) if is_plugin else ("deploy", layout.RENDERED)
    home = os.path.join(bundled.TEMPLATES, choices.template)
    made = {
        "platform.yaml": _text("platform.yaml"),
        **{
            f"templates/member/{os.path.relpath(path, home)}": _read(path)
            for path in manifests_below(DiskTree(), home)
        },
        "members/README.md": _text("members.md"),
        "apps/members.yaml": _text(
            "applicationset.yaml",
            {choices.deploy},
            url=scalar(choices.url),
            revision=revision,
            folder=folder,
        ),
        _WORKFLOWS[choices.ci]: _workflow(choices),
        **{
            f"{SCHEMAS}/{kind.lower()}.schema.json": schema_text(kind)
            for kind in ("Member", "Platform")
        },
    }
    if is_plugin:
        for name in ("kustomization", "plugin", "repo-server"):
            made[f"argocd/{name}.yaml"] = _text(
                f"sidecar-{name}.yaml", image=scalar(choices.sidecar_image)
            )
    else:
        made[f"{SCHEMAS}/publish.sh"] = _text("publish.sh")
    if choices.kpt:
        made |= {"Kptfile": _text("Kptfile.in"), ".krmignore": _text("krmignore.in")}
    return made | {"CODEOWNERS": _code_owners([*made, "policies/", "CODEOWNERS"], choices)}


def schema_text(kind: str) -> str:
    return json.dumps(schemas.schema_of(kind), indent=2) + "\n"


def _workflow(choices: Choices) -> str:
    way = "image" if choices.image and not choices.install_from else "pip"
    family, variable = (
        ("gitlab", "$KRMFN_INSTALL_FROM")
        if choices.ci == "gitlab"
        else ("actions", "${{ vars.KRMFN_INSTALL_FROM }}")
    )
    given = choices.install_from or choices.image
    values = {
        "source": scalar(given) if given else variable,
        "image": scalar(choices.image or "", in_flow=True),
        "install": _text(f"actions-{way}.yaml").rstrip().replace("\n", "\n      "),
    }
    parts = [f"{family}.yaml", *[f"{family}-publish.yaml"] * (choices.deploy == "branch")]
    return "".join(_text(part, {choices.deploy, way}, **values) for part in parts)


def _code_owners(paths: list[str], choices: Choices) -> str:
    """Everything but the members' own folders. Gitea's patterns are regular expressions."""
    tops = dict.fromkeys(
        re.sub("/.*", "/", path) for path in paths if not path.startswith(layout.MEMBERS)
    )
    patterns = (
        re.escape(top) + ".*" * top.endswith("/") if choices.ci == "gitea" else f"/{top}"
        for top in tops
    )
    head = (
        "# The rules, and the gate that applies them, change only with the platform team's "
        "approval.\n"
    )
    return head + "".join(f"{pattern} {choices.team}\n" for pattern in patterns)


def _text(name: str, chosen: Container[str] = (), **values: str) -> str:
    """Fills in each `{{name}}`, and keeps a line that ends in `# if WORD` if that is chosen."""
    text = _read(os.path.join(os.path.dirname(__file__), "files", name))
    text = re.sub(
        r"(?m)^(.*) # if (\w+)\n", lambda line: f"{line[1]}\n" * (line[2] in chosen), text
    )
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
