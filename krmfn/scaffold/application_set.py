"""The file that has Argo CD deploy the members: their AppProject and their ApplicationSet."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core.data import Data
from krmfn.render.unit import IN_CLUSTER, IN_CLUSTER_SERVER
from krmfn.scaffold import destinations
from krmfn.scaffold.destinations import Destination
from krmfn.scaffold.texts import filled, listed
from krmfn.tenancy import layout
from krmfn.tenancy.platform import OWN_NAMESPACE, Platform
from krmfn.yaml import lenient, source
from krmfn.yaml.emitter import scalar

PATH = "apps/members.yaml"

_ALWAYS_RESERVED = ("argocd", "default", "kube-*", OWN_NAMESPACE)


class Written(NamedTuple):
    url: str = ""
    has_plugin: bool = False
    deletes: bool = False  # An Application that goes takes its objects with it.
    clusters: Sequence[Destination] = ()


def text(deploy: str, url: str, platform: Platform) -> str:
    """With no `clusters`, it deploys to the cluster that Argo CD runs in. Raises InputError."""
    return _text(deploy, url, platform, destinations.of_platform(platform))


def is_unedited(top: str, platform: Platform) -> bool:
    """Whether the repo's file is just what `init` wrote, for whichever clusters it had then."""
    written, path = written_in(top), os.path.join(top, PATH)
    if not written.url or os.path.islink(path):
        return False
    deploy = "plugin" if written.has_plugin else "branch"
    return source.from_file(path).text == _text(deploy, written.url, platform, written.clusters)


def _text(deploy: str, url: str, platform: Platform, clusters: Sequence[Destination]) -> str:
    # Argo CD reads these signs as the Platform does.
    plain = (name for name in platform.reserved if re.fullmatch(r"[-a-z0-9*?]+", name))
    reserved = list(dict.fromkeys((*_ALWAYS_RESERVED, *plain)))
    if deploy == "plugin":
        revision, folders = "main", f"{layout.MEMBERS}/*"
    else:
        revision, folders = "deploy", layout.RENDERED + ("/{{.cluster}}/*" if clusters else "/*")
    values = {"url": scalar(url), "revision": revision, "folders": folders}
    count = "several" if clusters else "one"
    return filled(
        "applicationset.yaml",
        {count, f"{deploy}_{count}", "may_be_empty" if deploy == "plugin" and clusters else "full"},
        git=filled("git-generator.yaml", **values).rstrip(),
        elements=listed([{"cluster": name, "server": server} for name, server in clusters]),
        destinations=listed(_permitted(clusters, reserved)),
        reserved=listed({"group": "", "kind": "Namespace", "name": name} for name in reserved),
        **values,
    )


def written_in(top: str) -> Written:
    """Returns the choices in a repo's own file, if it has one. Raises InputError."""
    path = os.path.join(top, PATH)
    for document in lenient.documents(source.from_file(path)) if os.path.isfile(path) else ():
        if document["kind"].text == "ApplicationSet":
            origin = document["spec"]["template"]["spec"]["source"]
            preserves = document["spec"]["syncPolicy"]["preserveResourcesOnDeletion"]
            clusters = [
                Destination(element["cluster"].text, element["server"].text)
                for outer in document["spec"]["generators"]
                for inner in outer["matrix"]["generators"]
                for element in inner["list"]["elements"]
            ]
            return Written(origin["repoURL"].text, bool(origin["plugin"]), not preserves, clusters)
    return Written()


def _permitted(clusters: Sequence[Destination], reserved: Sequence[str]) -> Iterator[Data]:
    """One pattern, and no `*` beside it: Argo CD ignores a denial for a cluster given by name."""
    for name, server in clusters or [Destination(IN_CLUSTER, IN_CLUSTER_SERVER)]:
        place = {"server": re.sub(r"[\[\]]", r"\\\g<0>", server)} if server else {"name": name}
        yield place | {"namespace": "!{" + ",".join(reserved) + "}"}
