"""Every flag and argument, as argparse takes it. A command lists those that it has."""

from typing import Any, NamedTuple


class Flag(NamedTuple):
    names: tuple[str, ...]
    settings: dict[str, Any]


def flag(names: str, help: str, metavar: str | None = None, **settings: Any) -> Flag:
    """Returns a flag or an argument. With neither a metavar nor choices, it is a switch."""
    if metavar:
        settings["metavar"] = metavar
    elif "choices" not in settings:
        settings["action"] = "store_true"
    return Flag(tuple(names.split()), {"help": help, **settings})


def formats(*choices: str, help: str = "") -> Flag:
    return flag("--format", help or f"default: {choices[0]}", choices=choices)


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise ValueError(text)
    return int(text)


def duration(text: str) -> int:
    """Parses a duration such as 90, 30s or 5m into seconds."""
    factor = {"s": 1, "m": 60, "h": 3600}.get(text[-1:])
    return count(text[:-1]) * factor if factor else count(text)


PATHS = flag("paths", "files or folders (default: stdin)", "PATH", nargs="*")
DIR = flag("dir", "default: the working directory", "DIR", nargs="?")
NAME = flag("name", "the member's name", "NAME")
REPO = flag("--repo", "default: the repo of the working directory", "DIR", dest="dir")
CONFIG = flag("--config", "the function config to run", "FILE")
PLATFORM = flag("--platform", "the Platform to validate the members against", "FILE")
CRDS = flag("--crds", "CustomResourceDefinitions; may be repeated", "PATH", action="append")
STRICT = flag("--strict", "treat warnings as errors")
OFFLINE = flag("--offline", "use only cached remote sources")
TRUST_KCL = flag("--trust-kcl", "do not confine the KCLRuns of the input or the cluster")
TEXT_OR_JSON = formats("text", "json")
REPORT_FORMATS = ("text", "json", "markdown", "sarif", "junit", "github")
REPORT_FORMAT = formats(*REPORT_FORMATS)
FILTER_FORMAT = formats(
    "yaml",
    *REPORT_FORMATS,
    help="default: yaml; json: one object with `results`; the others print only a report",
)
OBJECT_FORMAT = formats(
    "yaml",
    "salt",
    *REPORT_FORMATS,
    help="default: yaml; salt: states; json: `results` and `items`; the others print only a report",
)

VALIDATION = (CRDS, PLATFORM, STRICT, OFFLINE)
FILTERING = (*VALIDATION, TRUST_KCL)
REPORTING = (STRICT, OFFLINE, REPORT_FORMAT)

CONNECTION = (
    flag("--kubeconfig", "default: as kubectl finds it", "FILE"),
    flag("--context", "default: the kubeconfig's current one", "NAME"),
)
LIVE = (flag("--live", "also read from the cluster"), *CONNECTION)
TARGET = (
    flag("paths", "files, folders, members or a platform repo (default: stdin)", "PATH", nargs="*"),
    flag("-f --filename", "a PATH, as kubectl takes it", "PATH", action="append"),
    flag("-n --namespace", "for objects that have no namespace", "NAME"),
    flag(
        "--allow-namespace",
        "allow only the target namespace and these; a glob",
        "NAME",
        action="append",
    ),
    flag("--set", "the application's name, for --prune (default: the namespace)", "NAME"),
    *CONNECTION,
    *REPORTING,
    TRUST_KCL,
)
PLANNING = (
    flag("--create-namespace", "create the target namespace if no manifest does"),
    flag("--adopt", "take over a namespace that krmfn did not create"),
    flag("--prune", "delete objects that krmfn applied and the input no longer has"),
    PLATFORM,
)
WRITING = (
    flag("--dry-run", "show what would be done"),
    flag("--wait", "wait until the objects are ready, or gone"),
    flag("--timeout", "for --wait, like 90 or 5m (default: 5m)", "TIME", type=duration),
)
SERVER_CONFIG = (
    flag(
        "--repo",
        "the folder with platform.yaml and the templates (default: none)",
        "DIR",
        dest="dir",
    ),
    PLATFORM,
)
CONFIGS = flag(
    "--config",
    "functions for the webhook; may be repeated",
    "PATH",
    action="append",
    dest="configs",
)
TRUST = flag("--trust", "a user or group that may change guards; a glob", "NAME", action="append")
