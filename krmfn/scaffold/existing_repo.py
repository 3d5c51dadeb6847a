"""Fits the workflow to a repo that has its own files, and perhaps its own CI."""

import os
import re

from krmfn.core.errors import UsageError
from krmfn.repo.working_tree import checkout_of
from krmfn.scaffold.new_repo import PUBLISH_SCRIPT, origin_branch, origin_url
from krmfn.scaffold.workflows import PATHS, Workflow
from krmfn.yaml import lenient, source

_INCLUDED = ".gitlab/krmfn.yml"
# Gitea and Forgejo read only the first of these that exists, so a new one could hide the others.
_GITEA_FOLDERS = (".forgejo/workflows", ".gitea/workflows", ".github/workflows")
_HOSTS = {"github": "github", "gitlab": "gitlab", "gitea": "gitea|forgejo|codeberg"}


def workflow(
    top: str, ci: str | None, install_from: str | None, image: str | None
) -> tuple[str, Workflow]:
    """Returns the workflow, with its path from the top of the repo. Raises UsageError."""
    if not os.path.isdir(top):
        raise UsageError(f"there is no folder {top}; without --workflow-only, init starts a repo")
    if (checkout := checkout_of(top)) and not os.path.samefile(checkout, top):
        raise UsageError(f"CI reads workflows only at the top of the repo; run this in {checkout}")
    branch = _published_branch(top)
    made = Workflow(ci or _ci(top), install_from, image, branch, renders=not branch)
    if default := origin_branch(top):
        made = made._replace(default_branches=(default,))
    if made.ci == "gitea" and (folders := _present(top, *_GITEA_FOLDERS)):
        return f"{folders[0]}/{os.path.basename(PATHS['gitea'])}", made
    if made.ci == "gitlab" and _present(top, PATHS["gitlab"]):
        return _INCLUDED, made._replace(stage=_stage(os.path.join(top, PATHS["gitlab"])))
    return PATHS[made.ci], made


def _ci(top: str) -> str:
    """The host's name comes first, since a repo that has moved may keep its old workflows."""
    host = re.split("[:/]", (origin_url(top) or "").split("://")[-1])[0]
    if named := [ci for ci, pattern in _HOSTS.items() if re.search(pattern, host)]:
        return named[0]
    if _present(top, PATHS["gitlab"]):
        return "gitlab"
    return "gitea" if _present(top, ".gitea", ".forgejo") else "github"


def _published_branch(top: str) -> str:
    """A repo that `init` started keeps its publish job, for the branch that its script names."""
    if not _present(top, PUBLISH_SCRIPT):
        return ""
    script = source.from_file(os.path.join(top, PUBLISH_SCRIPT)).text
    named = re.search(r"""(?m)^branch=["']?([\w./-]+)""", script)
    return named[1] if named else "main"


def _stage(pipeline: str) -> str:
    """A job's stage must be one of the pipeline's, or GitLab refuses the whole pipeline."""
    read = source.from_file(pipeline)
    if "krmfn review" in read.text:
        raise UsageError(f"nothing is written, since {pipeline} runs `krmfn review` already")
    stages = [stage.text for document in lenient.documents(read) for stage in document["stages"]]
    usable = [stage for stage in stages if stage not in ("", ".pre", ".post")]
    return usable[0] if usable and "test" not in usable else "test"


def _present(top: str, *paths: str) -> list[str]:
    return [path for path in paths if os.path.lexists(os.path.join(top, path))]
