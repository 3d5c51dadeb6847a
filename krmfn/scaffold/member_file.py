"""Writes a Member's file."""

import os

from krmfn.config.kinds import API_VERSION
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.suggest import did_you_mean
from krmfn.kube import stream
from krmfn.kube.resource import Resource
from krmfn.scaffold.new_repo import SCHEMAS
from krmfn.tenancy.templates.loader import BUILT_INS, TemplateLoader
from krmfn.yaml import writer
from krmfn.yaml.source import Source


def schema_line(root: str) -> str:
    """Returns the comment that points an editor at the repo's schema, if it has one."""
    schema = f"{SCHEMAS}/member.schema.json"
    has_schema = os.path.exists(os.path.join(root, schema))
    return f"# yaml-language-server: $schema=../../{schema}\n" if has_schema else ""


def text(name: str, spec: Data) -> str:
    member: Data = {"apiVersion": API_VERSION, "kind": "Member", "metadata": {"name": name}}
    if fields := {key: value for key, value in spec.items() if value}:
        member["spec"] = fields
    return writer.write(member, None)


def parse(text: str, path: str) -> Resource:
    """Returns the Member, so that what is checked is the text that will be written."""
    return stream.read(Source(text, path))[0]


def template_for(folder: str, templates: TemplateLoader, wanted: str | None) -> str | None:
    """Returns `spec.template` for a Member in `folder`, or None for the built-in default."""
    allowed = {os.path.basename(path): path for path in templates.allowed or BUILT_INS}
    if wanted is None and not templates.allowed:
        return None
    default = "member" if len(allowed) > 1 else min(allowed)
    name = os.path.basename(os.path.normpath(wanted)) if wanted else default
    location = allowed.get(name) or allowed.get(f"builtin:{name}")
    if location is None:
        hint = did_you_mean(name, allowed) if wanted else ""
        raise UsageError(f"choose one of the templates {', '.join(allowed)} with --template{hint}")
    return template_from(folder, location)


def template_from(folder: str, location: str) -> str:
    return location if location in BUILT_INS else os.path.relpath(location, folder)
