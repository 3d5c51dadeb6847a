"""Where a unit's objects come from, with the options that its deployer gives the renderer."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from krmfn.core.data import Data


class Capabilities(NamedTuple):
    """What a chart is told about its cluster. In a source, what is empty is the cluster's."""

    version: str = ""
    apis: tuple[str, ...] = ()


class Unread(NamedTuple):
    """An input that krmfn does not follow. If `settings` change, so may the objects."""

    what: str
    settings: object
    file: str = ""  # Where it is written, if that is not with the deployer.


class Directory(NamedTuple):
    """Plain manifests."""

    path: str
    recurse: bool = False
    include: str = ""
    exclude: str = ""
    files: Sequence[str] = ()  # For an inferred unit: exactly these.


class Kustomize(NamedTuple):
    path: str
    edits: Data = {}  # Fields that the deployer merges into the kustomization.  # noqa: RUF012
    ignores_missing_components: bool = False
    is_flux: bool = False  # Flux writes a missing kustomization, and reads files above its folder.
    variables: dict[str, str] = {}  # Replace `${name}` in the output.  # noqa: RUF012
    lacks_variables: bool = False  # Some come from the cluster, so an unknown one is left as it is.
    metadata: Data = {}  # Labels and annotations, added after the build.  # noqa: RUF012
    capabilities: Capabilities = Capabilities()


class Chart(NamedTuple):
    """A chart in a chart repository or a registry."""

    repository: str
    name: str
    version: str = ""


class ValueFile(NamedTuple):
    path: str  # From the top of the repo. It may be a pattern, or a URL.
    is_optional: bool = False


class PostRenderers(NamedTuple):
    """What Flux does to helm's output."""

    kustomizations: Sequence[Data]  # Each is built on the output of the one before.
    metadata: Data  # Labels and annotations, added last.
    takes_hooks: bool


class Helm(NamedTuple):
    path: str  # Empty for a remote chart.
    release: str
    namespace: str = ""
    values: Sequence[ValueFile | Data] = ()  # The last one wins.
    flags: Sequence[str] = ()  # Each is one word, such as `--set=a=b`.
    file_parameters: Sequence[tuple[str, str]] = ()  # A value's name, and the file that holds it.
    chart: Chart | None = None
    capabilities: Capabilities = Capabilities()
    has_defaults: bool = True  # Whether the chart's own values.yaml counts.
    unread: Sequence[Unread] = ()  # Values that are left out.
    post_renderers: PostRenderers | None = None


class Elsewhere(NamedTuple):
    """Another repo, or another revision of this one."""

    what: str
    settings: Data  # If these change, so may the objects.
    path: str = ""


Source = Directory | Kustomize | Helm | Elsewhere


def renderer_of(source: Source | None) -> Literal["kustomize", "helm", "directory"]:
    """For a source elsewhere, only its options show the renderer."""
    options = source.settings if isinstance(source, Elsewhere) else {}
    if isinstance(source, Kustomize) or options.get("kustomize") or "sourceRef" in options:
        return "kustomize"
    return "helm" if isinstance(source, Helm) or options.get("helm") else "directory"
