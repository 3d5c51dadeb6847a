"""Fetches remote bases and charts for `--fetch`. A change cannot name a repository of its own."""

import os
import re
import tempfile
import threading
from collections.abc import Iterable, Mapping

from krmfn.core.settings import Settings
from krmfn.files.snapshot import Blob, Snapshot, Store
from krmfn.render import programs
from krmfn.render.kustomize_errors import reason
from krmfn.render.source import Chart
from krmfn.sources import address, archive, process
from krmfn.sources.failure import SourceError

_REMOTE = re.compile(r"(?i)[a-z][a-z0-9+]*://|git::|[\w.-]+@[\w.-]+[:/]|github\.com[/:]")


def is_remote(path: str) -> bool:
    """Tells whether kustomize would take the path for a URL."""
    return bool(_REMOTE.match(path))


def repository_of(url: str) -> str:
    """Returns the repository of a remote base, in one spelling."""
    return normalized(_split(url)[0])


def normalized(url: str) -> str:
    """Returns the host and path, so that the SSH and HTTP forms of one repo are equal."""
    url = re.sub(r"^(git::)?([a-z0-9+]+://)?([^/@]+@)?", "", url.strip().lower())
    url = re.sub(r"^([^/:]+):(?:(?:22|443|80)/|(?!\d+/)/?)", r"\1/", url)
    return url.rstrip("/").removesuffix(".git")


def _split(url: str) -> tuple[str, str, str]:
    """Returns the repository, the folder in it and the ref, by the rules of kustomize."""
    text, _, query = url.removeprefix("git::").partition("?")
    ref = re.search(r"(?:^|&)(?:ref|version)=([^&]*)", query)
    text = f"https://{text}" if text.lower().startswith("github.com/") else text
    parts = (
        re.fullmatch(r"(.*?[^:/])//(.*)", text)
        or re.fullmatch(r"(.*?\.git|.*?/_git/[^/]+)(?:/(.*))?", text)
        or re.fullmatch(r"((?:\w+://[^/]+/|[^/:]+:)[^/]+/[^/]+)(?:/(.*))?", text)
    )
    repository, folder = parts.groups("") if parts else (text, "")
    return repository, folder, ref[1] if ref else ""


class Fetcher:
    """Fetches from any repository until `restrict` is called. Its methods raise SourceError."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._used: set[str] = set()
        self._is_restricted = False
        self._charts: dict[Chart, Snapshot] = {}
        self._lock = threading.Lock()

    def restricted(self, repositories: Iterable[str]) -> "Fetcher":
        """Returns one that fetches only from these, and from wherever this one does."""
        other = Fetcher(self._settings)
        self._used.update(repositories)
        other._used, other._charts, other._lock = self._used, self._charts, self._lock
        other._is_restricted = True
        return other

    def allows(self, repository: str) -> bool:
        if repository.startswith("/"):  # A file:// URL, which would read this machine.
            return False
        if not self._is_restricted:
            self._used.add(repository)
        return repository in self._used

    def base(self, url: str) -> tuple[Snapshot, str]:
        """Returns the files of a remote base or manifest, and its path among them."""
        from krmfn.sources import resolver

        if re.fullmatch(r"https?://[^?]*\.(ya?ml|json)", url):
            wanted, inner = address.parse(url), None
        else:
            repository, inner, ref = _split(url)
            wanted = address.parse(f"git::{repository}//.{ref and '?ref=' + ref}")._replace(
                inner=""
            )
        with self._lock:
            files = archive.read(resolver.fetch(wanted, self._settings).root)
        return _snapshot(files, repository_of(url)), min(files) if inner is None else inner or "."

    def chart(self, chart: Chart) -> Snapshot:
        """Returns the files of a chart, with its Chart.yaml at the top."""
        with self._lock:
            if chart not in self._charts:
                self._charts[chart] = unpacked_chart(self._pull(chart), chart.name)
        return self._charts[chart]

    def _pull(self, chart: Chart) -> bytes:
        if chart.repository.startswith(("http://", "https://")):
            where = [f"--repo={chart.repository}", "--", chart.name]
        else:
            registry = chart.repository.removeprefix("oci://").rstrip("/")
            where = ["--", f"oci://{registry}/{chart.name}".rstrip("/")]
        with tempfile.TemporaryDirectory(prefix="krmfn-") as folder:
            command = [programs.helm("--fetch"), "pull", f"--version={chart.version}", *where]
            try:
                done = process.run(command, self._settings.fetch_seconds, cwd=folder)
            except TimeoutError:
                raise SourceError("helm pull did not finish in time") from None
            if done.returncode:
                raise SourceError(reason(done.stderr))
            with open(os.path.join(folder, os.listdir(folder)[0]), "rb") as file:
                return file.read()


def unpacked_chart(content: bytes, name: str) -> Snapshot:
    files = archive.unpack(content, skips_links=True)
    return _snapshot({path.partition("/")[2]: raw for path, raw in files.items()}, name)


def _snapshot(files: Mapping[str, bytes], name: str) -> Snapshot:
    blobs = {path: Blob(path) for path in files}
    return Snapshot(blobs, Store(lambda _: files), lambda path: f"{name}/{path}")
