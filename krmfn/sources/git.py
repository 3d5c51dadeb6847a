"""Fetches one commit of a Git remote. Git itself verifies each object against its id."""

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
_CHECKOUT_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_HELPER = """!f() { printf '%s\\n' "$KRMFN_GIT_LOGIN"; }; f"""
_SEND_HEADER = "--config-env=http.extraHeader=KRMFN_GIT_HEADER"
_NO_REDIRECTS = ("-c", "http.followRedirects=false")


class _RedirectError(SourceError):
    """The server answered with a redirect that Git was told not to follow."""


def download(address: Address, login: Login | None, seconds: int) -> tuple[str, archive.FileMap]:
    """Returns the commit and its files. Raises SourceError, or TimeoutError after `seconds`."""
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
            revision = "FETCH_HEAD"
        except SourceError:
            if set(version) - set("0123456789abcdef"):
                raise
            # Not every server sends a commit by its id, and none by a short one.
            fetch("--tags", "refs/heads/*:refs/all/*")
            revision = version
        commit = git("rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
        if address.is_pinned and commit != version:
            message = f"{version} resolves to a different commit, {commit}"
            raise SourceError(message, "pin the commit")
        return commit, archive.unpack(git("archive", commit), skips_links=True)


def _fetch(
    arguments: tuple[str, ...], folder: str, seconds: int, login: Login | None, url: str
) -> None:
    """Git forwards a header to any redirect target, so redirects use a per-host helper instead."""
    if not login:
        _run(("fetch", *arguments), folder, seconds)
        return
    # Not as arguments, which any user of the machine can read.
    secrets = {
        "KRMFN_GIT_HEADER": f"Authorization: {urls.basic_auth(login.username, login.password)}",
        "KRMFN_GIT_LOGIN": f"username={login.username}\npassword={login.password}",
    }
    try:
        _run((_SEND_HEADER, *_NO_REDIRECTS, "fetch", *arguments), folder, seconds, secrets)
    except _RedirectError:
        helper = f"credential.{url.partition('://')[0]}://{login.host}.helper="
        # An empty helper disables the user's own.
        with_helper = ("-c", helper, "-c", helper + _HELPER)
        _run((*with_helper, "fetch", *arguments), folder, seconds, secrets)


def _run(
    arguments: tuple[str, ...], folder: str, seconds: int, secrets: dict[str, str] | None = None
) -> bytes:
    environment = {key: text for key, text in os.environ.items() if key not in _CHECKOUT_VARIABLES}
    environment |= {"GIT_TERMINAL_PROMPT": "0", **(secrets or {})}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    result = process.run(["git", *settings, *arguments], seconds, cwd=folder, env=environment)
    if result.returncode:
        message = without_password(result.stderr.decode(errors="replace")).strip().split("\n")[0]
        error_type = _RedirectError if re.search(r"error: 30\d", message) else SourceError
        raise error_type(f"git says: {message.removeprefix('fatal: ')}")
    return result.stdout
