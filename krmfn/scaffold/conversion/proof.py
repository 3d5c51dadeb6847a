"""Renders and evaluates the new Members with the engine, on a draft of the repo."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.engine.cluster import Cluster
from krmfn.files.snapshot import ancestors
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render
from krmfn.render.unit import Rendered, Unit
from krmfn.repo.build import Build
from krmfn.scaffold.conversion import comparison
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.members import NewMember
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import Tenant


class Proven(NamedTuple):
    member: NewMember
    rendered: Rendered

    def objects_for(self, folder: Folder) -> list[Resource]:
        return self.rendered.deployed(next(iter(folder.clusters), ""))


def prove(member: NewMember, draft: PlatformRepo) -> Proven:
    """Raises InputError unless the Member gives the objects of its folders."""
    unit = Unit(os.path.basename(member.path), member.path, "member")
    proven = Proven(member, render(unit, draft))
    faults = [finding for finding in proven.rendered.findings if finding.severity == "error"]
    for folder in () if faults else member.folders:
        faults += comparison.differences(folder, proven.objects_for(folder))
    if faults:
        raise InputError(*faults)
    return proven


def errors(
    proven: Sequence[Proven], draft: PlatformRepo, others: Sequence[Tenant]
) -> dict[str, list[Finding]]:
    """Returns what `krmfn build` would refuse, by member. Raises InputError for an error of all."""
    names = {member.path: member.name for member, _ in proven}
    built, found = Build(draft, [one.rendered for one in proven], ()), dict[str, list[Finding]]()
    for finding in built.evaluate(Cluster(KubeAPI(), others)) if proven else ():
        if finding.severity == "error":
            folders = ancestors(finding.place.file if finding.place else ".")
            name = finding.member or next(filter(None, map(names.get, folders)), "")
            found.setdefault(name, []).append(finding)
    if "" in found:
        raise InputError(*found[""])
    return found
