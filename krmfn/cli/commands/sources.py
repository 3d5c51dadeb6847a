"""The commands for custom templates and policies."""

from krmfn.cli.commands.flags import (
    DIR,
    OFFLINE,
    REPORT_FORMAT,
    Command,
    flag,
)

UPDATE = flag("--update", "save each case's result as the expected result")
SOURCES = flag("paths", "addresses, or files and folders that refer to them", "SOURCE", nargs="*")
COMMANDS = {
    "test": Command(
        "test.run",
        "run test cases for templates and policies",
        (DIR, UPDATE, OFFLINE, REPORT_FORMAT),
        "krmfn test",
        "krmfn test tests/policies --update",
        "krmfn test --format junit > report.xml",
    ),
    "fetch": Command(
        "sources.fetch",
        "download remote templates and modules into the cache",
        (SOURCES, REPORT_FORMAT),
        "krmfn fetch                           every source of this repo",
        "KRMFN_CACHE_DIR=cache krmfn fetch oci://registry.example/team/member:v1",
    ),
    "push": Command(
        "sources.push",
        "publish a template or a module as an OCI artifact",
        (
            flag("dir", "the folder to publish", "DIR"),
            flag("address", "where to publish it", "oci://HOST/NAME:TAG"),
            REPORT_FORMAT,
        ),
        "krmfn push templates/member oci://registry.example/team/member:v1",
    ),
}
