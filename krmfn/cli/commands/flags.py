"""How a command is declared, and the flags that several share."""

from typing import Any, NamedTuple

from krmfn.core.errors import UsageError
from krmfn.kube import versions


class Flag(NamedTuple):
    names: tuple[str, ...]
    settings: dict[str, Any]


class Command:
    """`run` is MODULE.FUNCTION in this package, so that a run imports only its own command."""

    def __init__(self, run: str, summary: str, flags: tuple[Flag, ...], *examples: str) -> None:
        self.run, self.summary, self.flags = run, summary, flags
        self.examples = "\n".join(examples)


def flag(names: str, help: str, metavar: str | None = None, **settings: Any) -> Flag:
    """Returns a flag or an argument. With neither a metavar nor choices, it is a switch."""
    if metavar:
        settings["metavar"] = metavar
    elif "choices" not in settings:
        settings["action"] = "store_true"
    return Flag(tuple(names.split()), {"help": help, **settings})


def repeated(names: str, help: str, metavar: str, **settings: Any) -> Flag:
    return flag(names, help, metavar, action="append", **settings)


def formats(*choices: str, help: str = "") -> Flag:
    default = f"default: {choices[0]}"
    return flag("--format", f"{default}; {help}" if help else default, choices=choices)


def repo(help: str) -> Flag:
    return flag("--repo", help, "DIR", dest="dir")


def namespace(help: str) -> Flag:
    return flag("-n --namespace", help, "NAME")


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise ValueError(text)
    return int(text)


def duration(text: str) -> int:
    """Parses a duration such as 90, 30s or 5m into seconds."""
    factor = {"s": 1, "m": 60, "h": 3600}.get(text[-1:])
    return count(text[:-1]) * factor if factor else count(text)


def kubernetes(text: str) -> str:
    if error := versions.why_unknown(text):
        raise UsageError(f"{error}; for any other version, use `krmfn snapshot` and --snapshot")
    return versions.parse(text)


PATHS = flag("paths", "files or folders (default: stdin)", "PATH", nargs="*")
DIR = flag("dir", "default: the working directory", "DIR", nargs="?")
NAME = flag("name", "the member's name", "NAME")
REPO = repo("default: the repo of the working directory")
NAMESPACE = namespace("for objects that have no namespace")
CONFIG = flag("--config", "the function config to run", "FILE")
PLATFORM = flag("--platform", "the Platform to validate the members against", "FILE")
CRDS = repeated("--crds", "CustomResourceDefinitions; may be repeated", "PATH")
STRICT = flag("--strict", "treat warnings as errors")
FETCH = flag("--fetch", "fetch remote bases and charts, from repositories that are already in use")
OFFLINE = flag("--offline", "use only cached remote sources")
TRUST_KCL = flag("--trust-kcl", "do not confine the KCLRuns of the input or the cluster")
TEXT_OR_JSON = formats("text", "json")
REPORT_FORMATS = ("text", "json", "markdown", "sarif", "junit", "github")
REPORT_FORMAT = formats(*REPORT_FORMATS)
ONLY_A_REPORT = "the others print only a report"
FILTER_FORMAT = formats(
    "yaml", *REPORT_FORMATS, help=f"json: one object with `results`; {ONLY_A_REPORT}"
)
OBJECT_FORMAT = formats(
    "yaml",
    "salt",
    *REPORT_FORMATS,
    help=f"salt: states; json: `results` and `items`; {ONLY_A_REPORT}",
)

MODEL = (
    CRDS,
    flag(
        "--kubernetes",
        f"{versions.BUNDLED[0]} to {versions.BUNDLED[-1]} (default: {versions.DEFAULT})",
        "VERSION",
        type=kubernetes,
    ),
    flag("--snapshot", "what `krmfn snapshot` printed for a cluster", "FILE"),
    flag("--cluster", "one of the Platform's `clusters` (default: $KRMFN_CLUSTER)", "NAME"),
)
BEFORE = (
    repeated("--before", "what is already applied; the input updates it", "PATH"),
    flag("--server-side", "with --before: as `kubectl apply --server-side`"),
)
PRUNE = flag("--prune", "with --before: delete what the input no longer has")
VALIDATION = (*MODEL, PLATFORM, STRICT, OFFLINE)
FILTERING = (*VALIDATION, TRUST_KCL)
REPORTING = (STRICT, OFFLINE, REPORT_FORMAT)

CONNECTION = (
    flag("--kubeconfig", "default: as kubectl finds it", "FILE"),
    flag("--context", "default: the kubeconfig's current one", "NAME"),
)
LIVE = (flag("--live", "also read from the cluster"), *CONNECTION)
TARGET = (
    flag("paths", "files, folders, members or a platform repo (default: stdin)", "PATH", nargs="*"),
    repeated("-f --filename", "a PATH, as kubectl takes it", "PATH"),
    NAMESPACE,
    repeated("--allow-namespace", "allow only the target namespace and these; a glob", "NAME"),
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
    *MODEL,
)
WRITING = (
    flag("--dry-run", "show what would be done"),
    flag("--wait", "wait until the objects are ready, or gone"),
    flag("--timeout", "for --wait, like 90 or 5m (default: 5m)", "TIME", type=duration),
)
SERVER_CONFIG = (repo("the folder with platform.yaml and the templates (default: none)"), PLATFORM)
CONFIGS = repeated("--config", "functions for the webhook; may be repeated", "PATH", dest="configs")
TRUST = repeated("--trust", "a user or group that may change guards; a glob", "NAME")
