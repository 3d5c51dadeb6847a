"""Writes a Member's file."""

import os

from krmfn.config.kinds import API_VERSION
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.suggest import did_you_mean
from krmfn.kube import stream
from krmfn.kube.resource import Resource
from krmfn.scaffold.new_repo import SCHEMAS
from krmfn.tenancy.template_loader import BUILT_INS, TemplateLoader
from krmfn.yaml import writer
from krmfn.yaml.source import Source


def text(name: str, spec: Data, root: str, comments: str = "") -> str:
    schema = f"{SCHEMAS}/member.schema.json"
    head = f"# yaml-language-server: $schema=../../{schema}\n" * os.path.exists(
        os.path.join(root, schema)
    )
    request = {"apiVersion": API_VERSION, "kind": "Member", "metadata": {"name": name}}
    given = {key: value for key, value in spec.items() if value}
    return head + comments + writer.write(request | ({"spec": given} if given else {}), None)


def parse(text: str, path: str) -> Resource:
    """Returns the Member, so that what is checked is the text that will be written."""
    return stream.read(Source(text, path))[0]


def template_for(folder: str, templates: TemplateLoader, wanted: str | None) -> str | None:
    """As the Member in `folder` names it; None for the default built-in one."""
    allowed = {os.path.basename(one): one for one in templates.allowed or BUILT_INS}
    if wanted is None and not templates.allowed:
        return None
    name = (
        os.path.basename(os.path.normpath(wanted))
        if wanted
        else "member"
        if len(allowed) > 1
        else min(allowed)
    )
    location = allowed.get(name) or allowed.get(f"builtin:{name}")
    if location is None:
        hint = did_you_mean(name, allowed) if wanted else ""
        raise UsageError(f"choose one of the templates {', '.join(allowed)} with --template{hint}")
    return location if location in BUILT_INS else os.path.relpath(location, folder)
