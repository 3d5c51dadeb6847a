"""What programs can rely on, as lines. A release keeps each line of those before it."""

import inspect
import shutil
from pathlib import Path

import krmfn as package
from krmfn.cli.commands import COMMANDS, FILTER
from krmfn.core.rules import BY_ID
from support import krmfn, member, stream, write
from support.git import start

MEMBERS = {
    "ResourceList": "items config mode results spec answer",
    "Resource": "data api_version group kind name namespace labels annotations at put edited",
    "Field": "value key path is_set text number texts mapping breaks __getitem__ __iter__",
    "Finding": "rule severity message fix place resource field",
    "Rule": "id reason fix severity waivable",
    "Function": "run schema modes",
    "Check": "rule find",
}
OFFLINE = [
    "generate members/velo",
    "validate members/velo",
    "build",
    "review --base=main",
    "simulate members/velo",
    "capacity",
    "reach gemeinde velo",
    "reach",
    "test",
    "functions",
    "explain",
    "fetch",
]
LIVE = ["apply . --dry-run", "diff .", "check", "delete . --dry-run"]


def flags():
    for name, command in (("", FILTER), *COMMANDS.items()):
        for flag in command.flags:
            is_named = flag.names[0].startswith("-")
            for word in flag.names if is_named else [flag.settings.get("metavar", "")]:
                for choice in flag.settings.get("choices", [""]):
                    yield " ".join(f"flag krmfn {name} {word} {choice}".split())
        needed = [flag.names[0] for flag in command.flags if flag.settings.get("required")]
        yield " ".join(
            f"flag krmfn {name} needs no more than {' '.join(needed) or 'its arguments'}".split()
        )


def rules():
    return (f"rule {name}" for name in BY_ID)


def python():
    for name in package.__all__:
        value = getattr(package, name)
        yield from (
            _callable(name, value)
            if name not in ("Field", "Finding", "InputError")
            else [f"python {name}"]
        )
        for attribute in MEMBERS.get(name, "").split():
            yield from _callable(f"{name}.{attribute}", getattr(value, attribute))


def _callable(name, value):
    yield f"python {name}"
    parameters = inspect.signature(value).parameters.values() if callable(value) else ()
    for position, each in enumerate(parameters):
        if each.name not in ("self", "context", "beside", "spot", "cause"):
            yield f"python {name} takes {each.name} at {position}" + " if given" * (
                each.default is not each.empty
            )


def json_keys(repo, commands):
    """In the working directory, on a copy of the repo with a request and a test case."""
    shutil.copytree(repo, ".", dirs_exist_ok=True)
    start()
    request = Path("members/velo/member.yaml")
    request.write_text(request.read_text().replace('requests.cpu: "2"', 'requests.cpu: "1"'))
    write("tests/one/input.yaml", stream(member()))
    for command in commands:
        name = " ".join(word for word in command.split() if word.isalpha())
        yield from (
            f"json {name}: {path}" for path in _paths(krmfn(*command.split(), "--format=json").json)
        )


def _paths(value, above=""):
    """Not into objects and amounts, whose keys are the user's."""
    if isinstance(value, list):
        for entry in value:
            yield from _paths(entry, f"{above}[]")
    for key, child in value.items() if isinstance(value, dict) else ():
        yield f"{above}.{key}"
        if key not in ("items", "used", "totals", "quota", "smallestQuotas"):
            yield from _paths(child, f"{above}.{key}")
