"""Reads kustomize's errors and redacts Secrets: they quote objects, patches and generator input."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from krmfn.core.findings import Finding
from krmfn.files.manifests import kustomization_in, objects_in
from krmfn.files.tree import Tree, is_inside
from krmfn.kube import secrets
from krmfn.kube.resource import Field
from krmfn.render.kustomize_scan import Scan

Reader = Callable[[str], str | None]  # Returns the text of a file, or None if there is none.

_BYTES = r"\[\d+(?: \d+)+\]"  # As Go prints them.
_HARMLESS = r"(?:apiVersion|kind|name|namespace|op|path): [-./\w]+$|\w+:$"
_MAX_SECRET_BYTES = 1 << 20
# The kubectl of gcloud logs its error, with the time and in Go's quotes.
_LOGGED = rb'(?ms)^E\d{4} [^\]]*\] "command failed" err=(?:"(.*)"|<(.*)>)'
# After helm's error, kustomize quotes the whole command, with each API of the cluster.
_HELM_COMMAND = rb"\s*: unable to run: '.*' with env=.*"


def reason(stderr: bytes) -> str:
    """Returns the error on one line, worded the same by kustomize and by each kubectl."""
    plain = re.sub(_LOGGED, lambda line: line[2] or _unquote(line[1]), stderr)
    plain = re.sub(_HELM_COMMAND, b"", plain)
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
            values |= secret_words(kustomization.at(), partial(_read_inside, folder))
    return list(map(without_bytes, secrets.without(findings, values)))


def without_bytes(finding: Finding) -> Finding:
    return finding._replace(message=re.sub(_BYTES, secrets.HIDDEN, finding.message))


def secret_words(kustomization: Field, read: Reader) -> set[str]:
    """Returns single words, because kustomize may fold a line anywhere."""
    texts = _secret_texts(kustomization, read)
    lines = (line.strip(" -") for text in texts for line in text.splitlines())
    return {word for line in lines if not re.match(_HARMLESS, line) for word in line.split()}


def _secret_texts(kustomization: Field, read: Reader) -> Iterator[str]:
    """Yields all that a secretGenerator reads, and each patch or plugin that mentions a Secret."""
    for section in kustomization:
        key = section.key.lower()
        if not key.startswith(("secretgenerator", "patches", "generators", "transformers")):
            continue
        for entry in section:
            texts = list(_texts(entry, read))
            if key == "secretgenerator" or any("secret" in text.lower() for text in texts):
                yield from texts


def _texts(field: Field, read: Reader) -> Iterator[str]:
    """Yields its strings, a file's content in place of its name, and kind and name as YAML."""
    if (content := read(field.text.rpartition("=")[2])) is not None:
        yield content
    elif field.text:
        yield f"{field.key}: {field.text}" if field.key in ("kind", "name") else field.text
    for child in field:
        yield from _texts(child, read)


def _read_inside(folder: str, name: str) -> str | None:
    path = os.path.join(folder, name)
    if not (os.path.isfile(path) and is_inside(os.path.realpath(path), folder)):
        return None
    with open(path, errors="replace", encoding="utf-8") as file:
        return file.read(_MAX_SECRET_BYTES)
