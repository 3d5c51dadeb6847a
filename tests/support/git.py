"""A real Git repo in the working directory."""

import shutil

from support import CASES, krmfn, member, run, write

IDENTITY = (
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
)


def git(*arguments, **options):
    done = run("git", *IDENTITY, *arguments, **options)
    assert done.code == 0, done.err
    return done.out


def commit():
    git("add", "--all")
    git("commit", "--allow-empty", "--message", "change")


def start():
    """Commits what is there on main, and branches off."""
    git("init", "--initial-branch", "main")
    commit()
    git("switch", "--create", "request")


def plain_repo(folder="."):
    shutil.copytree(CASES / "platform", folder, dirs_exist_ok=True)


def many_members():
    """So many that a review keeps what it knows of them in the cache."""
    for name in (f"team-{number}" for number in range(100)):
        write(f"members/{name}/member.yaml", member(name, template="../../templates/member"))


def review(*flags, form="json", **options):
    return krmfn("review", "--base", "main", "--format", form, *flags, **options)
