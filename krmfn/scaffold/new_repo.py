"""The files of a new platform repo."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from krmfn.config import schemas
from krmfn.core.data import Data
from krmfn.kube import stream
from krmfn.scaffold import application_set, workflows
from krmfn.scaffold.destinations import Destination
from krmfn.scaffold.texts import filled, listed, read
from krmfn.tenancy import editor_schema, layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.templates.loader import built_in_files
from krmfn.yaml.emitter import scalar
from krmfn.yaml.source import Source

SCHEMAS = ".krmfn"
PUBLISH_SCRIPT = f"{SCHEMAS}/publish.sh"
KPT_FILES = {"Kptfile": "Kptfile.in", ".krmignore": "krmignore.in"}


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
    clusters: Sequence[Destination] = ()


def files(choices: Choices, own: Platform | None = None) -> dict[str, str]:
    """Returns the text of each file, by its path. `own` is a Platform that is there already."""
    name, text = layout.PLATFORM_FILES[0], _platform(choices.clusters)
    texts, platform = {name: text}, own or Platform(stream.read(Source(text, name))[0])
    for path, file in built_in_files(choices.template).items():
        texts[f"{layout.TEMPLATES}/member/{path}"] = read(file)
    texts[f"{layout.MEMBERS}/README.md"] = filled("members.md")
    texts[application_set.PATH] = application_set.text(choices.deploy, choices.url, platform)
    publishes = "" if choices.deploy == "plugin" else "main"
    workflow = workflows.Workflow(choices.ci, choices.install_from, choices.image, publishes)
    texts[workflows.PATHS[choices.ci]] = workflow.text
    for schema in (editor_schema.for_new_repo(choices.template), schemas.schema_of("Platform")):
        texts |= schema_file(schema)
    texts |= renderer_files(choices)
    if choices.kpt:
        texts |= {path: filled(file) for path, file in KPT_FILES.items()}
    return texts | {"CODEOWNERS": _code_owners([*texts, "policies/", "CODEOWNERS"], choices)}


def schema_file(schema: Data) -> dict[str, str]:
    return {f"{SCHEMAS}/{schema['title'].lower()}.schema.json": schemas.as_text(schema)}


def renderer_files(choices: Choices) -> dict[str, str]:
    """What turns Members into objects for Argo CD: the publish script, or the sidecar."""
    if choices.deploy != "plugin":
        return {PUBLISH_SCRIPT: filled("publish.sh")}
    image = scalar(choices.sidecar_image)
    names = ("kustomization", "plugin", "repo-server")
    return {f"argocd/{name}.yaml": filled(f"sidecar-{name}.yaml", image=image) for name in names}


def _platform(clusters: Sequence[Destination]) -> str:
    entries = [{key: text for key, text in one._asdict().items() if text} for one in clusters]
    more = filled("platform-clusters.yaml", clusters=listed(entries)) if clusters else ""
    return filled("platform.yaml") + more


def _code_owners(paths: list[str], choices: Choices) -> str:
    """Covers everything but the members' folders. Gitea's patterns are regular expressions."""
    owned = (path for path in paths if not path.startswith(layout.MEMBERS))
    text = "# The rules, and the CI check that enforces them, need the platform team's approval.\n"
    for top in dict.fromkeys(re.sub("/.*", "/", path) for path in owned):
        regex = re.escape(top) + (".*" if top.endswith("/") else "")
        text += f"{regex if choices.ci == 'gitea' else '/' + top} {choices.team}\n"
    return text


def origin_url(folder: str) -> str | None:
    """Returns the URL of the origin remote without its credentials."""
    url = _ask_git(folder, "remote", "get-url", "origin")
    return re.sub(r"^(https?://)[^/]*@", r"\1", url) or None


def origin_branch(folder: str) -> str | None:
    """Returns the default branch of the origin remote, if the clone has recorded it."""
    ref = _ask_git(folder, "symbolic-ref", "refs/remotes/origin/HEAD")
    named = re.fullmatch(r"refs/remotes/origin/([\w./-]+)", ref)
    return named[1] if named else None


def _ask_git(folder: str, *arguments: str) -> str:
    if not (shutil.which("git") and os.path.exists(os.path.join(folder, ".git"))):
        return ""
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
