"""A KCLRun's program, on plain data."""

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
from krmfn.kube.resource import Resource

_SWITCHES = {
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
    fault: Finding | None = None


class Program:
    """Raises InputError if it cannot be found or does not compile, and if it crashes.

    A confined one also raises it for an attempt that is denied.
    """

    def __init__(
        self, config: Resource, homes: Sequence[str], settings: Settings, *, confined: bool = False
    ) -> None:
        self._config, self._source = config, config.at("spec", "source")
        self._seconds = settings.kcl_seconds
        self.module = Module(config, homes, settings, confined=confined)
        self._arguments = self._configured()

    @property
    def asks_for_items(self) -> bool:
        """By its text. KCL's own list of a program's options misses those inside an expression."""
        return self._mentions(r"""option\([^)]*["'](items|resource_list)["']""")

    @property
    def warnings(self) -> list[Finding]:
        """A variable that is kept from a program reads as unset, which would pass unnoticed."""
        is_withheld = self.module.access and runtime.allowed_environment()
        if not (is_withheld and self._mentions(_READS_ENVIRONMENT)):
            return self.module.warnings
        message = f"a confined program gets no variables, not even those of {runtime.ENVIRONMENT}"
        found = self._source.breaks(rules.KCL_CONFINED, message)
        return [*self.module.warnings, found._replace(severity="warning")]

    def run(self, items: list[Data]) -> Outcome:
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
        given = [{"name": name, "value": json.dumps(value)} for name, value in options.items()]
        arguments = {**self._arguments, "args": self._arguments["args"] + given}
        # KCL drops every key that starts with `_`, also one of a ConfigMap that passes through.
        keep = set() if arguments.get("show_hidden") else _hidden_keys([items, options["params"]])
        answer = self.call("exec_program", arguments | ({"show_hidden": True} if keep else {}))
        if error := answer.get("err_message"):
            return Outcome([], fault=self._fault(error))
        lines = answer.get("json_result", "").split("\n")
        documents = [json.loads(line) for line in lines if line.strip()]
        return Outcome(
            _without_hidden(documents, keep) if keep else documents, answer.get("log_message", "")
        )

    def schemas(self) -> Data:
        answer = self.call("get_schema_type_mapping", {"exec_args": self._arguments})
        if error := answer.get("err_message"):
            raise InputError(self._fault(error))
        return dig_map(answer, "schema_type_mapping")

    def call(self, name: str, arguments: Data) -> Data:
        try:
            answer = runtime.call(name, arguments, self.module.access, self._seconds)
        except runtime.CrashError as crash:
            raise InputError(self._source.breaks(rules.KCL_FAILED, str(crash), crash.fix)) from None
        if self.module.access and (message := _refusal(answer, self.module.access)):
            raise InputError(self._source.breaks(rules.KCL_CONFINED, message))
        return answer

    def _mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, self.module.text_of(file)) for file in self.module.files)

    @property
    def _packages(self) -> list[Data]:
        return [{"pkg_name": name, "pkg_path": path} for name, path in self.module.packages.items()]

    def _configured(self) -> Data:
        """`spec.config` over its settings files, as the flags of `kcl run`."""
        module, config = self.module, self._config.at("spec", "config")
        paths = [module.settings(entry) for entry in config["settings"]]
        loaded = {"work_dir": module.folder, "files": paths}
        settings = self.call("load_settings_files", loaded) if paths else {}
        if error := dig_text(settings, "err_message"):
            message = " ".join(error.split())
            raise InputError(config["settings"].breaks(rules.KCL_FAILED, message, self._fix(error)))
        flags = dig_map(settings, "kcl_cli_configs")
        options = [(one["key"], one.get("value", "")) for one in dig_list(settings, "kcl_options")]
        options += (text.partition("=")[::2] for text in config["arguments"].texts)
        texts = [module.code] if module.code else []
        if module.access:
            # As text, they also run where a confined process can open no file.
            texts = [
                *map(module.text_of, takewhile(lambda one: not os.path.isdir(one), module.files))
            ]
        return {
            "work_dir": module.folder,
            "k_filename_list": module.files + flags.get("files", []),
            "k_code_list": texts,
            "external_pkgs": self._packages,
            "args": [{"name": name, "value": value} for name, value in options],
            "overrides": flags.get("overrides", []) + config["overrides"].texts,
            "path_selector": flags.get("path_selector", []) + config["pathSelectors"].texts,
            "debug": int(bool(config["debug"])),
            "disable_yaml_result": True,
            **{flag: bool(config[key] or flags.get(flag)) for key, flag in _SWITCHES.items()},
        }

    def _fault(self, error: str) -> Finding:
        if (found := diagnostics.parse(error)) is None:
            message = " ".join(diagnostics.plain(error).split())
            return self._source.breaks(rules.KCL_FAILED, message, self._fix(error))
        text = self.module.text_of(found.file)
        rule = rules.KCL_ASSERTION if found.is_assertion(text) else rules.KCL_FAILED
        message = found.message.removeprefix("Check failed on the condition: ")
        place = self.module.place(found.file, found.line)
        return rule.found(message or "an assertion does not hold", place, self._fix(error))

    def _fix(self, error: str) -> str:
        fix = "list the package in `dependencies`" if "CannotFindModule" in error else ""
        if self.module.access and re.search(_NOT_FOUND, error):
            fix = fix or rules.KCL_FAILED.fix
            return f"{fix}. A confined program sees only its own source; {rules.TRUST_IT}"
        return fix


def _refusal(answer: Data, granted: access.Access) -> str:
    """Why a confined call gave nothing, if the confinement is the reason."""
    if "unconfined" in answer:
        return f"the program is not run, as this system cannot confine it: {answer['unconfined']}"
    if "denied" in answer:
        return f"the program is confined, and may not {answer['denied']}"
    error = dig_text(answer, "err_message")
    is_denied = "Permission denied" in error or (granted.roots and "CannotFindModule" in error)
    if is_denied and not answer["has_files"]:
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
