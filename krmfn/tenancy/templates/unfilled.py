"""Checks a template's files that come with no Member to fill their placeholders."""

import os
from collections.abc import Sequence
from functools import cache

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.files.tree import Tree
from krmfn.kube.resource import Resource
from krmfn.tenancy.layout import ADDONS
from krmfn.tenancy.templates.part import definition_in
from krmfn.tenancy.templates.template import Template


def set_aside(items: Sequence[Resource], tree: Tree) -> tuple[list[Resource], list[Finding]]:
    """Returns the items that can be validated as they are, and the findings about the others."""
    findings: list[Finding] = []

    @cache
    def has_placeholders(folder: str) -> bool:
        """Checks each template once, when its folder is first asked about."""
        try:
            if definition_in(tree, folder):
                findings.extend(_check(tree, folder))
                return True
        except InputError as error:
            findings.extend(error.findings)
            return True
        return (above := os.path.dirname(folder)) != folder and has_placeholders(above)

    in_template = cache(lambda file: tree.is_file(file) and has_placeholders(os.path.dirname(file)))
    unfilled = {item for item in items if in_template(item.file) and _has_placeholder(item)}
    for file in dict.fromkeys(item.file for item in items if item in unfilled):
        message = "its objects have placeholders, so they are validated with each member"
        note = rules.CANNOT_JUDGE.found(message, Place(file), "run `krmfn build` in the repo")
        findings.append(note._replace(severity="info"))
    return [item for item in items if item not in unfilled], deduplicate(findings)


def _check(tree: Tree, folder: str) -> list[Finding]:
    above, name = os.path.split(os.path.dirname(folder))
    top = (above if name == ADDONS else folder) or "."
    return Template(os.path.basename(tree.real(top)), top, tree).all_findings()


def _has_placeholder(item: Resource) -> bool:
    from krmfn.tenancy.templates.placeholders import texts_in

    return any(texts_in(item.at()))
