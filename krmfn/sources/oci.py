"""Pushes and pulls a folder as an OCI artifact. All content is verified against its digest."""

import json
import re

from krmfn.core import limits
from krmfn.core.data import Data, dig_list, dig_text
from krmfn.sources import archive
from krmfn.sources.address import Address, Login
from krmfn.sources.failure import SourceError
from krmfn.sources.registry import Registry, parse_json

_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
_ACCEPT = {"Accept": f"{_MANIFEST}, application/vnd.docker.distribution.manifest.v2+json"}
_CONFIG = "application/vnd.krmfn.config.v1+json"
_LAYER = "application/vnd.oci.image.layer.v1.tar"
_TITLE = "org.opencontainers.image.title"


def pull(
    address: Address, login: Login | None, seconds: int, *, plain_http: bool
) -> tuple[str, archive.FileMap]:
    """Returns the manifest's digest and the artifact's files. Raises SourceError."""
    registry = Registry(address, login, seconds, plain_http=plain_http)
    version = address.version or _default_tag(registry)
    response = registry.call("GET", f"manifests/{version}", 200, headers=_ACCEPT)
    claimed = version if address.is_pinned else response.headers.get("Docker-Content-Digest")
    pin = claimed or archive.digest(response.content)
    layers = dig_list(parse_json(archive.verify(response.content, pin, "the manifest")), "layers")
    if not layers:
        raise SourceError("the artifact has no layers", "publish it with `krmfn push`")
    files: archive.FileMap = {}
    for layer in layers:
        if not re.fullmatch("sha256:[0-9a-f]{64}", digest := dig_text(layer, "digest")):
            raise SourceError("a layer has no SHA-256 digest")
        blob = registry.call("GET", f"blobs/{digest}", 200).content
        files |= _layer_files(archive.verify(blob, digest, "a layer"), layer)
        if sum(map(len, files.values())) > limits.SIZE.value():
            fix = f"if that is intended, raise {limits.SIZE.variable}"
            raise SourceError("the unpacked layers are too large", fix)
    return pin, files


def push(address: Address, files: archive.FileMap, login: Login | None, seconds: int) -> str:
    """Returns the digest. The manifest goes last, so a tag never points to a partial artifact."""
    registry = Registry(address, login, seconds, plain_http=False)
    config = _upload(registry, b"{}", _CONFIG)
    layer = _upload(registry, archive.pack(files), _LAYER)
    layer["annotations"] = {_TITLE: f"{address.location.rpartition('/')[2]}.tar"}
    manifest = {"schemaVersion": 2, "mediaType": _MANIFEST, "config": config, "layers": [layer]}
    content, headers = json.dumps(manifest).encode(), {"Content-Type": _MANIFEST}
    registry.call("PUT", f"manifests/{address.version}", 201, data=content, headers=headers)
    return archive.digest(content)


def _upload(registry: Registry, content: bytes, media_type: str) -> Data:
    digest = archive.digest(content)
    if registry.call("HEAD", f"blobs/{digest}", 200, 404).status == 404:
        target = registry.call("POST", "blobs/uploads/", 202).headers.get("Location", "")
        headers = {"Content-Type": "application/octet-stream"}
        registry.call("PUT", target, 201, params={"digest": digest}, data=content, headers=headers)
    return {"mediaType": media_type, "digest": digest, "size": len(content)}


def _layer_files(blob: bytes, layer: Data) -> archive.FileMap:
    """oras sends a plain file with the media type of a tar, so the content is inspected."""
    title = dig_text(layer, "annotations", _TITLE)
    is_archive = blob[257:262] == b"ustar" or blob.startswith((b"\x1f\x8b", b"PK\x03\x04"))
    return archive.unpack(blob) if is_archive or not title else {archive.safe_path(title): blob}


def _default_tag(registry: Registry) -> str:
    """`latest` if it exists, or else the highest version, as in KCL."""
    tags: list[str] = []
    page = "tags/list"
    while page and len(tags) < limits.FILES.value():
        response = registry.call("GET", page, 200)
        page_tags = dig_list(parse_json(response.content), "tags")
        tags += map(str, page_tags)
        next_link = re.match("<(.*?)>", response.headers.get("Link", ""))
        page = next_link[1] if next_link and page_tags else ""
    versions = [tag for tag in tags if re.fullmatch(r"v?\d{1,9}(\.\d{1,9})*", tag)]
    if "latest" in tags or not versions:
        return "latest"
    return max(versions, key=lambda tag: [int(part) for part in tag.lstrip("v").split(".")])
