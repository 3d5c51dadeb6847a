"""The commands that write Members."""

from krmfn.cli.commands.flags import (
    NAME,
    REPO,
    REPORT_FORMAT,
    Command,
    flag,
    repeated,
)

OWNER = repeated("--owner --owners", "a Group (the default), User or ServiceAccount", "[KIND:]NAME")
COMMANDS = {
    "member add": Command(
        "members.add",
        "write members/NAME/member.yaml",
        (
            NAME,
            REPO,
            flag("--description", "what the namespace is for", "TEXT"),
            flag("--template", "the template, if the Platform has several", "NAME"),
            flag("--tier", "a tier of the template", "NAME"),
            repeated("--quota", "a quota entry; may be repeated", "KEY=VALUE"),
            OWNER,
            repeated("--param", "a parameter of the template, typed by its schema", "KEY=VALUE"),
            repeated("--addon", "an add-on of the template; may be repeated", "NAME"),
            repeated("--namespace", "default: one, named NAME, on all", "NAME[=CLUSTER,...]"),
            flag("--expires", "its last day, such as 2027-03-01", "DATE"),
            REPORT_FORMAT,
        ),
        "krmfn member add velo --quota requests.cpu=2 --owner Group:velo-devs",
        "krmfn member add velo --namespace velo-dev=dev --namespace velo-prod=prod",
    ),
    "member convert": Command(
        "members.convert",
        "turn namespace folders into Members with the same objects",
        (
            flag("name", "a folder in members/", "NAME", nargs="?"),
            flag("--all", "each namespace folder in the repo, plain or kustomize"),
            flag("--dry-run", "print the same report, and write nothing"),
            flag("--keep-paths", "lead each old folder to its Member's output in rendered/"),
            flag("--allow-breaches", "let the Platform only warn of rules that folders break now"),
            REPO,
            REPORT_FORMAT,
        ),
        "krmfn member convert --all --dry-run",
        "krmfn member convert gemeinde",
    ),
}
