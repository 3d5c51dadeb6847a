"""Sound pods, workloads and storage objects, which between them set every field."""

import yaml

from krmfn.core.data import drop
from krmfn.kube.checks.types import Decoder
from krmfn.kube.resource import Resource
from support import CASES


def sound(api):
    """Those that `api` serves, without the fields that it does not know."""
    texts = ((CASES / f"sound-{name}.yaml").read_text() for name in ("workloads", "storage"))
    manifests = [manifest for text in texts for manifest in yaml.load(text, yaml.CSafeLoader)]
    return [_known(manifest, api) for manifest in manifests if api.plural(Resource(manifest))]


def _known(manifest, api):
    decoder = Decoder(Resource(manifest), api.schema)
    decoder.visit(manifest, api.schema.type_of(Resource(manifest)), ())
    for finding in decoder.findings:
        manifest = drop(manifest, finding.field)
    return manifest
