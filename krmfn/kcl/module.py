"""Resolves a KCLRun's `source` and `dependencies` to files and packages."""

import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data, dig_list, dig_map, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.settings import Settings
from krmfn.kcl import access, anonymous
from krmfn.kcl.access import INLINE, Access
from krmfn.kube.resource import Field, Resource
from krmfn.sources import address, resolver

_INSECURE = "krm.kcl.dev/allow-insecure-source"
_SETTINGS = r"""(?m)^(?:\{\s*)?["']?kcl_(?:options|cli_configs)["']?\s*:"""


class Module:
    """A program's files and packages. Paths are resolved against each folder in `bases`, in order.

    For a confined program only KCL is read, and nothing is fetched with the caller's logins.
    Raises InputError.
    """

    def __init__(
        self, config: Resource, bases: Sequence[str], settings: Settings, *, confined: bool = False
    ) -> None:
        self._config, self._bases, self._settings = config, bases, settings
        self.access = Access() if confined else None
        self._source = config.at("spec", "source")
        self._labels: dict[str, str] = {}  # How findings name the files of a folder.
        self.warnings: list[Finding] = []
        self.fetched: list[resolver.Fetched] = []
        self.packages: dict[str, str] = {}
        self.code: str | None = None

        dependencies = config.at("spec", "dependencies")
        self._add_dependencies(_parse_toml(dependencies.text, dependencies), bases, dependencies)
        text = self._source.text
        if address.is_remote(text):
            path = self._fetch(text, self._source)
        elif _is_path(text):
            path = self._resolve_code(text.strip(), self._source)
        else:
            self.code, self.folder, self.files = text, os.path.abspath(bases[0]), [INLINE]
            return
        self.folder = _folder_of(path)
        root = access.package_root(self.folder)
        if self.access and access.is_dedicated_folder(root, bases):
            self._grant(data=root)
        manifest = self._read_manifest(self.folder)
        self.files = self._entry_files(manifest) if os.path.isdir(path) else [path]

    def _resolve_code(self, path: str, asked_by: Field, bases: Sequence[str] = ()) -> str:
        """Finds a KCL file or folder, and lets a confined program read it."""
        tried = self._candidates(path, bases)
        if self.access is None:
            return _first_of(filter(os.path.exists, tried), tried, asked_by)
        # A file that is not KCL is reported as missing, so that the error reveals nothing.
        real = _first_of(filter(_is_code, map(os.path.realpath, tried)), tried, asked_by, "KCL")
        self._grant(code=access.package_root(_folder_of(real)))
        return real

    def resolve_settings(self, entry: Field) -> str:
        """Returns the path of a settings file, and lets a confined program read it."""
        tried = self._candidates(entry.text)
        if self.access is None:
            return _first_of(filter(os.path.exists, tried), tried, entry)
        resolved = map(os.path.realpath, tried)
        real = _first_of(filter(_is_settings, resolved), tried, entry, "settings")
        self._grant(code=os.path.dirname(real), data=real)  # It can name more KCL files.
        return real

    def text_of(self, path: str) -> str:
        """Returns a file's text. If it cannot be read, returns the inline code, if any."""
        if path == INLINE or not self._is_readable(path):
            return self.code or ""
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()

    def place(self, file: str, line: int) -> Place | None:
        """Maps a line of the program to the place where its author wrote it."""
        if file == INLINE:
            spot = self._source.spot
            if spot is None or spot.file:
                return spot and spot.place
            source = spot.embedded()
            return source.place(sum(map(len, source.text.splitlines(keepends=True)[: line - 1])))
        for folder, name in self._labels.items():
            if file.startswith(folder):
                return Place(name + file.removeprefix(folder), line)
        return Place(os.path.relpath(file, self._bases[-1] or "."), line)

    def _candidates(self, path: str, bases: Sequence[str] = ()) -> list[str]:
        joined = (os.path.join(folder, path) for folder in bases or self._bases)
        return [] if "\0" in path else list(dict.fromkeys(map(os.path.normpath, joined)))

    def _grant(self, code: str = "", data: str = "") -> None:
        if self.access:
            code_roots, data_roots = {*self.access.code, code}, {*self.access.data, data}
            self.access = Access(sorted(code_roots - {""}), sorted(data_roots - {""}))

    def _is_readable(self, path: str) -> bool:
        is_file = os.path.isfile(path)
        return is_file and (not self.access or self.access.may_read(os.path.realpath(path)))

    def _fetch(self, text: str, asked_by: Field) -> str:
        credentials = self._config.at("spec", "credentials")
        configured = [credentials[key].text for key in ("url", "username", "password")]
        insecure = str(self._config.annotations.get(_INSECURE, "")).lower() in ("true", "1", "yes")
        if self.access:
            login = anonymous.login_for(self._source.text, *configured)
            fetched = anonymous.resolve(text, asked_by, self._settings, login, plain_http=insecure)
            self._grant(data=fetched.root)
        else:
            login = resolver.login_for(self._source.text, *configured)
            fetched = resolver.resolve(text, asked_by, self._settings, login, plain_http=insecure)
        self.fetched.append(fetched)
        self.warnings += fetched.warnings(asked_by)
        self._labels[fetched.root + os.sep] = fetched.label
        return fetched.path

    def _entry_files(self, manifest: Data) -> list[str]:
        named = [str(entry) for entry in dig_list(manifest, "profile", "entries")]
        names = [name.replace("${KCL_MOD}", ".") for name in named] or [
            name
            for name in sorted(os.listdir(self.folder))
            if name.endswith(".k") and not (name.endswith("_test.k") or name.startswith("_"))
        ]
        if not names:
            raise InputError(self._source.breaks(rules.KCL_FAILED, "the source has no .k file"))
        return [self._resolve_code(name, self._source, [self.folder]) for name in names]

    def _read_manifest(self, folder: str) -> Data:
        """A folder's kcl.mod, whose dependencies become the program's."""
        if not self._is_readable(path := os.path.join(folder, access.MANIFEST)):
            return {}
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            manifest = _parse_toml(file.read(), self._source, "kcl.mod")
        self._add_dependencies(dig_map(manifest, "dependencies"), [folder], self._source)
        return manifest

    def _add_dependencies(self, table: Data, bases: Sequence[str], asked_by: Field) -> None:
        """The first declaration of a package decides its version."""
        import_names = {name: name.replace("-", "_") for name in table}
        new = {name: key for name, key in import_names.items() if key not in self.packages}
        for name, key in new.items():
            if path := dig_map(table[name]).get("path"):
                self.packages[key] = self._resolve_code(str(path), asked_by, bases)
            else:
                self.packages[key] = self._fetch(_address(name, table[name]), asked_by)
        for key in new.values():
            self._read_manifest(self.packages[key])


def _first_of(paths: Iterable[str], tried: list[str], asked_by: Field, only: str = "") -> str:
    for path in paths:
        return os.path.abspath(path)
    places = " or ".join(map(show, tried or [asked_by.text]))
    message = f"there is no file or folder {places}"
    fix = "give a path relative to this file or to the working directory"
    cause = ""
    if only:
        message = f"there is no file or folder of {only} at {places}"
        fix += f". A confined program cannot use any other file; {rules.HOW_TO_TRUST_KCL}"
        cause = rules.KCL_CONFINED.id
    raise InputError(asked_by.breaks(rules.SOURCE_UNAVAILABLE, message, fix)._replace(cause=cause))


def _folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path)


def _is_code(path: str) -> bool:
    return (path.endswith(".k") and os.path.isfile(path)) or access.is_package(path)


def _is_settings(path: str) -> bool:
    if not (path.endswith((".yaml", ".yml", ".json")) and os.path.isfile(path)):
        return False
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as file:
        return bool(re.search(_SETTINGS, file.read(1 << 20)))
    return False


def _is_path(text: str) -> bool:
    return text.startswith((".", "/")) or bool(re.fullmatch(r"[\w./-]+\.k", text.strip()))


def _address(name: str, entry: Any) -> str:
    entry = entry if isinstance(entry, dict) else {"version": entry}
    keys = ("commit", "tag", "branch") if "git" in entry else ("commit", "tag", "branch", "version")
    version = next((str(entry[key]) for key in keys if key in entry), "")
    if "git" in entry:
        return f"git::{entry['git']}{version and '?ref=' + version}"
    registry, owner = os.environ.get("KPM_REG", "ghcr.io"), os.environ.get("KPM_REPO", "kcl-lang")
    location = entry.get("oci", f"oci://{registry}/{owner}/{name}")
    return f"{location}{version and ('@' if ':' in version else ':') + version}"


def _parse_toml(text: str, asked_by: Field, what: str = "dependencies") -> Data:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        fix = 'write a line like `k8s = "1.31"` for each package'
        finding = asked_by.breaks(rules.KCL_FAILED, f"{what} is not TOML: {error}", fix)
        raise InputError(finding) from None
