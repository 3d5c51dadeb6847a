"""The commands that read a whole repo."""

from krmfn.cli.commands.flags import (
    DIR,
    FETCH,
    LIVE,
    MODEL,
    OBJECT_FORMAT,
    OFFLINE,
    REPORT_FORMATS,
    REPORTING,
    VALIDATION,
    Command,
    flag,
    formats,
    repeated,
)

COMMANDS = {
    "build": Command(
        "build.run",
        "render and validate a platform repo, or one member's folder",
        (
            DIR,
            flag("--out", "write DIR/NAME/krmfn.yaml for each member", "DIR"),
            flag("--check", "write nothing; fail if --out is stale"),
            *VALIDATION,
            OBJECT_FORMAT,
        ),
        "krmfn build                           print every member's objects",
        "krmfn build members/velo              one member",
        "krmfn build --out rendered --check    in CI: fail if rendered/ is stale",
    ),
    "units": Command(
        "units.run",
        "list what a repo deploys, and what deploys it",
        (DIR, flag("--platform", "the Platform with the units", "FILE"), FETCH, *REPORTING),
        "krmfn units",
        "krmfn units clusters/prod --format json",
    ),
    "review": Command(
        "review.run",
        "show what merging the working tree into a base would do",
        (
            DIR,
            flag("--base", "the branch to merge into; its rules apply", "REF", required=True),
            repeated("--allow-delete", "allow deleting this namespace", "NAME"),
            flag("--strict", "also exit with 1 if the verdict is attention"),
            flag("--comment", "in CI: keep the report in one comment on the pull request"),
            flag("--summary", "in CI: write the job's summary and outputs, as --comment does too"),
            *MODEL,
            FETCH,
            OFFLINE,
            *LIVE,
            formats("terminal", *REPORT_FORMATS),
        ),
        "krmfn review --base origin/main",
        "krmfn review --base origin/main --comment",
        "krmfn review --base origin/main --format markdown > review.md",
        "krmfn review --base main --allow-delete gemeinde",
        "",
        "verdicts: accept and attention exit with 0, reject with 1",
    ),
}
