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
            REPORT_FORMAT,
        ),
        "krmfn member add velo --quota requests.cpu=2 --owner Group:velo-devs",
    ),
    "member convert": Command(
        "members.convert",
        "turn a kustomization into a Member with the same objects",
        (NAME, REPO, REPORT_FORMAT),
        "krmfn member convert gemeinde",
    ),
}
