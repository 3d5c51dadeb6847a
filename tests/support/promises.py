"""More of what programs can rely on, in lines like those of `interface`. Pinned since 0.2."""

import contextlib
import os
import re
import shutil
from pathlib import Path

import yaml

import krmfn as package
from krmfn.cli.commands import COMMANDS, FILTER
from krmfn.config import schemas
from krmfn.config.kinds import KINDS, WITH_SCHEMA
from krmfn.core import adjustable, limits
from krmfn.core.rules import BY_ID
from support import ROOT, krmfn
from support.git import git, start

# By the release's folder that they run in.
COMMANDS_WITH_JSON = {
    "merge": ["review --base=main", "units"],
    "teams": [
        "member list",
        "capacity",
        "capacity --cluster=prod",
        "simulate .",
        "reach",
        "reach chor velo-prod",
        "schema Member",
        "explain host-access",
        "member add cafe --quota=requests.cpu=9",
    ],
    "folders": ["member convert --all --dry-run"],
}
_USERS_KEYS = ("used", "totals", "quota", "smallestQuotas", "ceilings", "allocatable", "unguarded")
_FREE_FORM = ("schema", "lowered")
_FOR_CHILD_PROCESSES = {"KRMFN_GIT_HEADER", "KRMFN_GIT_LOGIN", "KRMFN_SOURCE", "KRMFN_UNTRUSTED"}
_TYPES = {dict: "an object", list: "a list", str: "a string", bool: "a boolean"}


def arguments():
    for name, command in (("", FILTER), *COMMANDS.items()):
        for flag in command.flags:
            head = " ".join(f"argument krmfn {name} {flag.names[-1]}".split())
            if flag.names[0].startswith("-"):
                action = flag.settings.get("action")
                yield f"{head} {'is a switch' if action == 'store_true' else 'takes a value'}"
                yield from [f"{head} may be repeated"] if action == "append" else ()


def variables():
    files = [
        path for kind in ("py", "yaml") for path in Path(package.__file__).parent.rglob(f"*.{kind}")
    ]
    # Not where only a message or a comment names it.
    read = re.compile(r'(?:(?<!# )"|\$\{?|vars\.)(KRMFN_[A-Z_]+)\b')
    names = {name for path in files for name in read.findall(path.read_text("utf-8"))}
    yield from (f"variable {name}" for name in names - _FOR_CHILD_PROCESSES)
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            yield f"variable {limit.variable} counts {limit.unit}"


def fields():
    for name, kind in KINDS.items():
        yield f"kind {name} of {kind.api_version} runs as {kind.modes[0]} by default"
        yield from (f"kind {name} runs as {mode}" for mode in kind.modes)
    for name in WITH_SCHEMA:
        schema = schemas.schema_of(name)
        yield from _fields(f"{name}.spec", schema["properties"]["spec"], schema["$defs"])
    for crd in krmfn("crds").objects:
        for version in crd["spec"]["versions"]:
            status = version["schema"]["openAPIV3Schema"]["properties"].get("status", {})
            yield from _fields(f"{crd['spec']['names']['kind']}.status", status, {})


def _fields(path, schema, definitions):
    if reference := schema.get("$ref"):
        schema = definitions[reference.rpartition("/")[2]] | schema
    types = schema.get("type", [])
    for taken in [*([types] if isinstance(types, str) else types), *schema.get("enum", ())]:
        yield f"field {path} takes {taken or 'an empty string'}"
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _fields(path, choice, definitions)
    for key, part in schema.get("properties", {}).items():
        yield f"field {path}.{key}"
        yield from [] if key in schema.get("required", ()) else [f"field {path}.{key} is optional"]
        yield from _fields(f"{path}.{key}", part, definitions)
    for key, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from _fields(path + step, schema[key], definitions)


def adjustments():
    """What a stored Platform may say of a rule."""
    for name, rule in BY_ID.items():
        yield from (f"platform may make {name} {one}" for one in adjustable.severities_of(rule))
        yield from [f"platform may waive {name}"] if rule.waivable else ()


def packaging():
    action, hooks = (
        yaml.safe_load((ROOT / name).read_text("utf-8"))
        for name in ("action.yml", ".pre-commit-hooks.yaml")
    )
    for part in ("inputs", "outputs"):
        yield from (f"action {part[:-1]} {name}" for name in action[part])
    yield from (f"hook {hook['id']}" for hook in hooks)
    stages = re.findall(r"`--target (\w+)`", dockerfile := (ROOT / "Dockerfile").read_text("utf-8"))
    yield from (f"image {name}" for name in stages if f" AS {name}\n" in dockerfile)


# By the words that their lines start with.
DECLARED = {
    ("argument",): arguments,
    ("variable",): variables,
    ("kind", "field"): fields,
    ("platform",): adjustments,
    ("action", "hook", "image"): packaging,
}


def outputs(release, name):
    """The keys of each command's JSON with their types, on a copy in the working directory."""
    os.mkdir(name)
    with contextlib.chdir(name):
        check_out(release / name)
        for command in COMMANDS_WITH_JSON[name]:
            answer = krmfn(*command.split(), "--format=json").json
            # Which findings there are may change, so only a sure one gives their keys.
            answer |= {"results": []} if "results" in answer and "add" not in command else {}
            yield from (f"output in {name} of {command}: {key}" for key in _keys(answer))


def check_out(folder):
    """Into the working directory. Of a merge, `base` is committed and `change` is not."""
    is_merge = (folder / "change").exists()
    shutil.copytree(folder / "base" if is_merge else folder, ".", dirs_exist_ok=True)
    start()
    if is_merge:
        shutil.copytree(folder / "change", ".", dirs_exist_ok=True, copy_function=shutil.copy)
        git("add", "--all")


def _keys(value, path=""):
    yield from [path] if path else ()
    if path and value is not None:
        yield f"{path} is {_TYPES.get(type(value), 'a number')}"
    if isinstance(value, list):
        for entry in value:
            yield from _keys(entry, f"{path}[]")
    elif isinstance(value, dict) and path.rpartition(".")[2] not in (*_USERS_KEYS, *_FREE_FORM):
        for key, child in value.items():
            yield from _keys(child, f"{path}.{key}")
