"""Reads kustomize's errors and redacts Secrets: they quote objects, patches and generator input."""

import os
import re
from collections.abc import Iterator, Sequence

from krmfn.core.findings import Finding
from krmfn.files.manifests import kustomization_in, objects_in
from krmfn.files.tree import Tree, is_inside
from krmfn.kube import secrets
from krmfn.kube.resource import Field
from krmfn.render.kustomize_scan import Scan

_BYTES = r"\[\d+(?: \d+)+\]"  # As Go prints them.
_HARMLESS = r"(?:apiVersion|kind|name|namespace|op|path): [-./\w]+$|\w+:$"
_MAX_SECRET_BYTES = 1 << 20
# The kubectl of gcloud logs its error, with the time and in Go's quotes.
_LOGGED = rb'(?ms)^E\d{4} [^\]]*\] "command failed" err=(?:"(.*)"|<(.*)>)'


def reason(stderr: bytes) -> str:
    """Returns the error on one line, worded the same by kustomize and by each kubectl."""
    plain = re.sub(_LOGGED, lambda line: line[2] or _unquote(line[1]), stderr)
    return re.sub("^[Ee]rror: ", "", " ".join(plain.decode(errors="replace").split()))


def _unquote(text: bytes) -> bytes:
    def character(escape: re.Match[bytes]) -> bytes:
        return escape[0].decode("unicode_escape").encode("latin-1" if escape[1] else "utf-8")

    return re.sub(rb"\\(?:(x..)|u.{4}|U.{8}|.)", character, text)


def without_secrets(findings: Sequence[Finding], scan: Scan, tree: Tree) -> list[Finding]:
    values = secrets.values_in(item.data for item in scan.sources)
    for folder in scan.inputs:
        path = kustomization_in(tree, folder)
        for kustomization in objects_in(tree, path) if path else ():
            for text in _secret_texts(kustomization.at(), folder):
                lines = (line.strip(" -") for line in text.splitlines())
                # By the word, because kustomize may fold a line anywhere.
                shown = " ".join(line for line in lines if not re.match(_HARMLESS, line))
                values.update(shown.split())
    return [
        finding._replace(message=re.sub(_BYTES, secrets.HIDDEN, finding.message))
        for finding in secrets.without(findings, values)
    ]


def _secret_texts(kustomization: Field, folder: str) -> Iterator[str]:
    """Yields all that a secretGenerator reads, and each patch or plugin that mentions a Secret."""
    for section in kustomization:
        key = section.key.lower()
        if not key.startswith(("secretgenerator", "patches", "generators", "transformers")):
            continue
        for entry in section:
            texts = list(_texts(entry, folder))
            if key == "secretgenerator" or any("secret" in text.lower() for text in texts):
                yield from texts


def _texts(field: Field, folder: str) -> Iterator[str]:
    """Yields its strings, a file's content in place of its name, and kind and name as YAML."""
    path = os.path.join(folder, field.text.rpartition("=")[2])
    if os.path.isfile(path) and is_inside(os.path.realpath(path), folder):
        with open(path, errors="replace", encoding="utf-8") as file:
            yield file.read(_MAX_SECRET_BYTES)
    elif field.text:
        yield f"{field.key}: {field.text}" if field.key in ("kind", "name") else field.text
    for child in field:
        yield from _texts(child, folder)
