"""A folder as an OCI artifact. Every byte that comes is checked against its digest."""

import json
import re

from krmfn.core import limits
from krmfn.core.data import Data, dig_list, dig_text
from krmfn.sources import archive
from krmfn.sources.address import Address, Login
from krmfn.sources.failure import SourceError
from krmfn.sources.registry import Registry, decoded

_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
_ACCEPT = {"Accept": f"{_MANIFEST}, application/vnd.docker.distribution.manifest.v2+json"}
_CONFIG = "application/vnd.krmfn.config.v1+json"
_LAYER = "application/vnd.oci.image.layer.v1.tar"
_TITLE = "org.opencontainers.image.title"


def pull(
    address: Address, login: Login | None, seconds: int, *, plain_http: bool
) -> tuple[str, archive.FileMap]:
    registry = Registry(address, login, seconds, plain_http=plain_http)
    version = address.version or _newest(registry)
    answer = registry.call("GET", f"manifests/{version}", 200, headers=_ACCEPT)
    claimed = version if address.is_pinned else answer.headers.get("Docker-Content-Digest")
    pin = claimed or archive.digest(answer.content)
    layers = dig_list(decoded(archive.verified(answer.content, pin, "the manifest")), "layers")
    if not layers:
        raise SourceError("the artifact has no layers", "publish it with `krmfn push`")
    tree: archive.FileMap = {}
    for layer in layers:
        if not re.fullmatch("sha256:[0-9a-f]{64}", digest := dig_text(layer, "digest")):
            raise SourceError("a layer has no SHA-256 digest")
        blob = registry.call("GET", f"blobs/{digest}", 200).content
        tree |= _files(archive.verified(blob, digest, "a layer"), layer)
        if sum(map(len, tree.values())) > limits.SIZE.value():
            fix = f"if that is meant, raise {limits.SIZE.variable}"
            raise SourceError("the layers unpack to too much", fix)
    return pin, tree


def push(address: Address, tree: archive.FileMap, login: Login | None, seconds: int) -> str:
    """Gives the digest. The manifest goes last, so a tag never leads to half an artifact."""
    registry = Registry(address, login, seconds, plain_http=False)
    manifest = {
        "schemaVersion": 2,
        "mediaType": _MANIFEST,
        "config": _uploaded(registry, b"{}", _CONFIG),
        "layers": [
            _uploaded(registry, archive.packed(tree), _LAYER)
            | {"annotations": {_TITLE: f"{address.location.rpartition('/')[2]}.tar"}}
        ],
    }
    content, headers = json.dumps(manifest).encode(), {"Content-Type": _MANIFEST}
    registry.call("PUT", f"manifests/{address.version}", 201, data=content, headers=headers)
    return archive.digest(content)


def _uploaded(registry: Registry, content: bytes, media_type: str) -> Data:
    digest = archive.digest(content)
    if registry.call("HEAD", f"blobs/{digest}", 200, 404).status == 404:
        target = registry.call("POST", "blobs/uploads/", 202).headers.get("Location", "")
        headers = {"Content-Type": "application/octet-stream"}
        registry.call("PUT", target, 201, params={"digest": digest}, data=content, headers=headers)
    return {"mediaType": media_type, "digest": digest, "size": len(content)}


def _files(blob: bytes, layer: Data) -> archive.FileMap:
    """oras sends a plain file under the media type of a tar, so the content has to tell."""
    title = dig_text(layer, "annotations", _TITLE)
    is_archive = blob[257:262] == b"ustar" or blob.startswith((b"\x1f\x8b", b"PK\x03\x04"))
    return archive.unpacked(blob) if is_archive or not title else {archive.safe_path(title): blob}


def _newest(registry: Registry) -> str:
    """With no tag: `latest`, or else the highest version, which is what KCL takes."""
    tags: list[str] = []
    page = "tags/list"
    while page and len(tags) < limits.FILES.value():
        answer = registry.call("GET", page, 200)
        found = dig_list(decoded(answer.content), "tags")
        tags += map(str, found)
        following = re.match("<(.*?)>", answer.headers.get("Link", ""))
        page = following[1] if following and found else ""
    versions = [tag for tag in tags if re.fullmatch(r"v?\d{1,9}(\.\d{1,9})*", tag)]
    if "latest" in tags or not versions:
        return "latest"
    return max(versions, key=lambda tag: [int(part) for part in tag.lstrip("v").split(".")])
