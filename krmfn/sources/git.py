"""One commit of a Git remote. Git itself checks each object against its id."""

import os
import re
import shutil
import tempfile

from krmfn.core import urls
from krmfn.core.errors import UsageError
from krmfn.sources import archive, process
from krmfn.sources.address import Address, Login, without_password
from krmfn.sources.failure import SourceError

_SETTINGS = ("transfer.fsckObjects=true", "core.autocrlf=false", "protocol.ext.allow=never")
# Set while a hook runs. They would point Git at the user's own repo.
_OF_A_CHECKOUT = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_HELPER = """!f() { printf '%s\\n' "$KRMFN_GIT_LOGIN"; }; f"""


class _RedirectError(SourceError):
    """The server answered with a redirect that Git was told not to follow."""


def download(address: Address, login: Login | None, seconds: int) -> tuple[str, archive.FileMap]:
    if not shutil.which("git"):
        raise UsageError(f"{address} needs git on the PATH")
    version = address.version or "HEAD"
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:

        def git(*arguments: str) -> bytes:
            return _run(arguments, scratch, seconds)

        def fetch(option: str, refs: str) -> None:
            arguments = ("--quiet", option, "--", address.location, refs)
            _fetch(arguments, scratch, seconds, login, address.location)

        git("init", "--quiet", "--bare", "--template=")
        try:
            fetch("--depth=1", version)
            found = "FETCH_HEAD"
        except SourceError:
            if set(version) - set("0123456789abcdef"):
                raise
            # Not every server sends a commit by its id, and none by a short one.
            fetch("--tags", "refs/heads/*:refs/all/*")
            found = version
        commit = git("rev-parse", "--verify", f"{found}^{{commit}}").decode().strip()
        if address.is_pinned and commit != version:
            raise SourceError(f"{version} leads to another commit, {commit}", "pin the commit")
        return commit, archive.unpacked(git("archive", commit), skips_links=True)


def _fetch(
    arguments: tuple[str, ...], folder: str, seconds: int, login: Login | None, url: str
) -> None:
    """Git sends a header on to wherever a redirect leads. After one, it must ask by host."""
    if not login:
        _run(("fetch", *arguments), folder, seconds)
        return
    # Not as arguments, which any user of the machine can read.
    secrets = {
        "KRMFN_GIT_HEADER": f"Authorization: {urls.basic_auth(login.username, login.password)}",
        "KRMFN_GIT_LOGIN": f"username={login.username}\npassword={login.password}",
    }
    direct = ("--config-env=http.extraHeader=KRMFN_GIT_HEADER", "-c", "http.followRedirects=false")
    try:
        _run((*direct, "fetch", *arguments), folder, seconds, secrets)
    except _RedirectError:
        helper = f"credential.{url.partition('://')[0]}://{login.host}.helper="
        asked = ("-c", helper, "-c", helper + _HELPER)  # An empty one sets the user's own aside.
        _run((*asked, "fetch", *arguments), folder, seconds, secrets)


def _run(
    arguments: tuple[str, ...], folder: str, seconds: int, secrets: dict[str, str] | None = None
) -> bytes:
    environment = {key: text for key, text in os.environ.items() if key not in _OF_A_CHECKOUT}
    environment |= {"GIT_TERMINAL_PROMPT": "0", **(secrets or {})}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    done = process.run(["git", *settings, *arguments], seconds, cwd=folder, env=environment)
    if done.returncode:
        said = without_password(done.stderr.decode(errors="replace")).strip().split("\n")[0]
        error_type = _RedirectError if re.search(r"error: 30\d", said) else SourceError
        raise error_type(f"git says: {said.removeprefix('fatal: ')}")
    return done.stdout
