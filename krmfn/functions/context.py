"""What a function can see besides its items. That depends on how krmfn was called."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from krmfn.core.settings import Settings
from krmfn.engine.cluster import ANY_CLUSTER, Cluster
from krmfn.files.tree import PackageTree, Tree
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.resource import Resource

if TYPE_CHECKING:
    from krmfn.kube.admission.request import AdmissionRequest
    from krmfn.render.unit import Unit
else:  # A NamedTuple compiles an annotation that is a string, which costs start-up a millisecond.
    AdmissionRequest = Unit = object

Route = Literal["files", "pipe", "kustomize", "kpt"]


class RunContext(NamedTuple):
    route: Route = "pipe"
    tree: Tree = PackageTree()
    settings: Settings = Settings()
    cluster: Cluster = ANY_CLUSTER
    platform: Resource | None = None  # From --platform.
    units: Sequence[Unit] = ()  # The members' folders among the command's paths.
    is_whole_repo: bool = False  # Those are all the members of their repo.
    folder: str = ""  # Where else a path in a config may start.
    mount: str | None = None  # In a container: the folder that stands for the repo.
    admission: AdmissionRequest | None = None  # In the webhook.
    is_config_from_input: bool = False  # The caller did not name the config.

    @property
    def api(self) -> KubeAPI:
        return self.cluster.api

    @property
    def before(self) -> Before | None:
        return self.cluster.before

    @property
    def confines_kcl(self) -> bool:
        return self.is_config_from_input and not self.settings.trusts_kcl
