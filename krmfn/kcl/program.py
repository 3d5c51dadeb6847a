"""Runs a KCLRun's program on plain data."""

import json
import os
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, dig_list, dig_map, dig_text
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.settings import Settings
from krmfn.kcl import access, diagnostics, runtime
from krmfn.kcl.module import Module
from krmfn.kube.resource import Field, Resource

_BOOLEAN_FLAGS = {
    "sortKeys": "sort_keys",
    "showHidden": "show_hidden",
    "disableNone": "disable_none",
    "strictRangeCheck": "strict_range_check",
}
_NOT_FOUND = r"CannotFindModule|Cannot find the kcl file|\(os error 2\)|get the absolute path"
_READS_ENVIRONMENT = r"""read_env|option\([^)]*["'](env|PATH)["']"""


class Outcome(NamedTuple):
    documents: list[Any]
    printed: str = ""
    error: Finding | None = None


class Program:
    """A KCLRun's program. Raises InputError if it is missing, does not compile or crashes.

    A confined program also raises it for an operation that is denied.
    """

    def __init__(
        self, config: Resource, bases: Sequence[str], settings: Settings, *, confined: bool = False
    ) -> None:
        self._config, self._source = config, config.at("spec", "source")
        self._seconds = settings.kcl_seconds
        self.module = Module(config, bases, settings, confined=confined)
        self._arguments = self._build_arguments()

    @property
    def reads_items(self) -> bool:
        """Whether the text reads the items. KCL's own option list misses uses in expressions."""
        return self._mentions(r"""option\([^)]*["'](items|resource_list)["']""")

    @property
    def warnings(self) -> list[Finding]:
        """The module's warnings, and one if confinement hides a variable that may be read."""
        is_withheld = self.module.access and runtime.allowed_environment()
        if not (is_withheld and self._mentions(_READS_ENVIRONMENT)):
            return self.module.warnings
        message = f"a confined program gets no variables, not even those of {runtime.ENVIRONMENT}"
        finding = self._source.breaks(rules.KCL_CONFINED, message)
        return [*self.module.warnings, finding._replace(severity="warning")]

    def run(self, items: list[Data]) -> Outcome:
        """Runs the program on the items. A failed assertion or other error is in the Outcome."""
        config = self._config.data
        spec = {key: value for key, value in config["spec"].items() if key != "credentials"}
        head = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
        environment = {} if self.module.access else runtime.allowed_environment()
        options = {
            "resource_list": {**head, "items": items, "functionConfig": {**config, "spec": spec}},
            "items": items,
            "params": spec.get("params") or {},
            "PATH": environment.get("PATH", ""),
            "env": environment,
        }
        encoded = [{"name": name, "value": json.dumps(value)} for name, value in options.items()]
        arguments = {**self._arguments, "args": self._arguments["args"] + encoded}
        # KCL drops every key that starts with `_`, also one of a ConfigMap that passes through.
        keep = set() if arguments.get("show_hidden") else _hidden_keys([items, options["params"]])
        response = self.call("exec_program", arguments | ({"show_hidden": True} if keep else {}))
        if error := response.get("err_message"):
            return Outcome([], error=self._finding_for(error))
        lines = response.get("json_result", "").split("\n")
        documents = [json.loads(line) for line in lines if line.strip()]
        printed = response.get("log_message", "")
        return Outcome(_without_hidden(documents, keep) if keep else documents, printed)

    def schemas(self) -> Data:
        """Returns the program's schemas by name, as the KCL runtime describes them."""
        response = self.call("get_schema_type_mapping", {"exec_args": self._arguments})
        if error := response.get("err_message"):
            raise InputError(self._finding_for(error))
        return dig_map(response, "schema_type_mapping")

    def call(self, name: str, arguments: Data) -> Data:
        """Calls a method of the KCL runtime. Raises InputError for a crash or a denial."""
        try:
            response = runtime.call(name, arguments, self.module.access, self._seconds)
        except runtime.CrashError as crash:
            raise InputError(self._source.breaks(rules.KCL_FAILED, str(crash), crash.fix)) from None
        if self.module.access and (message := _denial_message(response, self.module.access)):
            raise InputError(self._source.breaks(rules.KCL_CONFINED, message))
        return response

    def _mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, self.module.text_of(file)) for file in self.module.files)

    def _build_arguments(self) -> Data:
        """Merges `spec.config` over its settings files, like the flags of `kcl run`."""
        module, config = self.module, self._config.at("spec", "config")
        paths = [module.resolve_settings(entry) for entry in config["settings"]]
        loaded = {"work_dir": module.folder, "files": paths}
        settings = self.call("load_settings_files", loaded) if paths else {}
        if error := dig_text(settings, "err_message"):
            raise InputError(self._failure_at(config["settings"], " ".join(error.split()), error))
        flags = dig_map(settings, "kcl_cli_configs")
        options = [(row["key"], row.get("value", "")) for row in dig_list(settings, "kcl_options")]
        options += (text.partition("=")[::2] for text in config["arguments"].texts)
        texts = [module.code] if module.code else []
        if module.access:
            # As text, they also run where a confined process can open no file.
            files = takewhile(lambda path: not os.path.isdir(path), module.files)
            texts = [module.text_of(path) for path in files]
        packages = [{"pkg_name": name, "pkg_path": path} for name, path in module.packages.items()]
        return {
            "work_dir": module.folder,
            "k_filename_list": module.files + flags.get("files", []),
            "k_code_list": texts,
            "external_pkgs": packages,
            "args": [{"name": name, "value": value} for name, value in options],
            "overrides": flags.get("overrides", []) + config["overrides"].texts,
            "path_selector": flags.get("path_selector", []) + config["pathSelectors"].texts,
            "debug": int(bool(config["debug"])),
            "disable_yaml_result": True,
            **{flag: bool(config[key] or flags.get(flag)) for key, flag in _BOOLEAN_FLAGS.items()},
        }

    def _finding_for(self, error: str) -> Finding:
        if (diagnostic := diagnostics.parse(error)) is None:
            message = " ".join(diagnostics.without_colour(error).split())
            return self._failure_at(self._source, message, error)
        text = self.module.text_of(diagnostic.file)
        rule = rules.KCL_ASSERTION if diagnostic.is_assertion(text) else rules.KCL_FAILED
        message = diagnostic.message.removeprefix("Check failed on the condition: ")
        place = self.module.place(diagnostic.file, diagnostic.line)
        fix, cause = self._fix_and_cause(error)
        return rule.found(message or "an assertion failed", place, fix)._replace(cause=cause)

    def _failure_at(self, field: Field, message: str, error: str) -> Finding:
        fix, cause = self._fix_and_cause(error)
        return field.breaks(rules.KCL_FAILED, message, fix)._replace(cause=cause)

    def _fix_and_cause(self, error: str) -> tuple[str, str]:
        """Confinement may be why a file was not found."""
        fix = "list the package in `dependencies`" if "CannotFindModule" in error else ""
        if not (self.module.access and re.search(_NOT_FOUND, error)):
            return fix, ""
        fix = f"{fix or rules.KCL_FAILED.fix}. A confined program sees only its own source"
        return f"{fix}; {rules.HOW_TO_TRUST_KCL}", rules.KCL_CONFINED.id


def _denial_message(response: Data, granted: access.Access) -> str:
    """Says why a confined call failed, if confinement is the reason."""
    if "unconfined" in response:
        return f"the program is not run, as this system cannot confine it: {response['unconfined']}"
    if "denied" in response:
        return f"the program is confined, and may not {response['denied']}"
    error = dig_text(response, "err_message")
    is_denied = "Permission denied" in error or (granted.roots and "CannotFindModule" in error)
    if is_denied and not response["has_files"]:
        return "the program is confined, and on this system it can then open no file"
    return ""


def _hidden_keys(value: Any) -> set[str]:
    if isinstance(value, dict):
        return {key for key in value if key[:1] == "_"} | _hidden_keys(list(value.values()))
    return set().union(*map(_hidden_keys, value)) if isinstance(value, list) else set()


def _without_hidden(value: Any, keep: set[str]) -> Any:
    if isinstance(value, list):
        return [_without_hidden(entry, keep) for entry in value]
    if not isinstance(value, dict):
        return value
    shown = (key for key in value if key[:1] != "_" or key in keep)
    return {key: _without_hidden(value[key], keep) for key in shown}
