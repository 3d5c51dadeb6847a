"""Runs kustomize and helm on a job's files, in a scratch folder and cut off from the network."""

import os
import shutil
import tempfile
from functools import lru_cache

from krmfn.core import rules
from krmfn.core.cache import Results, digest
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place
from krmfn.files.snapshot import Blob
from krmfn.render.job import Job
from krmfn.render.kustomize_errors import reason
from krmfn.sources import process

SECONDS = 120

# Staging removes every URL. Should one be missed, it meets a proxy that nothing can listen on.
_NO_NETWORK = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), "http://127.0.0.1:0")


def kustomize(purpose: str) -> list[str]:
    """Returns the command that builds a kustomization."""
    if program := shutil.which("kustomize"):
        return [os.path.abspath(program), "build"]
    if program := shutil.which("kubectl"):
        return [os.path.abspath(program), "kustomize"]
    raise UsageError(
        f"{purpose} needs kustomize or kubectl on the PATH; "
        "see https://kubectl.docs.kubernetes.io/installation/kustomize/"
    )


def helm(purpose: str) -> str:
    if program := shutil.which("helm"):
        return os.path.abspath(program)
    raise UsageError(f"{purpose} needs helm on the PATH; see https://helm.sh/docs/intro/install/")


def run(name: str, command: list[str], job: Job, place: Place, helm_command: str = "") -> bytes:
    """Returns the program's output. Raises InputError with its reason if it fails."""
    store = job.snapshot.store
    command = [*command, f"--helm-command={helm_command}"] if helm_command else command
    if "\0" in "".join(command):
        raise InputError(rules.RENDER_FAILED.found(f"an option for {name} has a NUL in it", place))
    store.preload(content for content in job.files.values() if isinstance(content, Blob))
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:
        top, home = (os.path.join(os.path.realpath(scratch), part) for part in ("repo", "home"))
        for folder in {home, top, *(os.path.dirname(f"{top}/{path}") for path in job.files)}:
            os.makedirs(folder, exist_ok=True)
        for path, content in job.files.items():
            with open(f"{top}/{path}", "wb") as file:
                file.write(store.read(content) if isinstance(content, Blob) else content)
        # A version manager's launcher needs the user's PATH and home to find the real program.
        is_launcher = any(map(_is_script, filter(None, (command[0], helm_command))))
        environment = dict(os.environ) if is_launcher else {"PATH": home, "HOME": home}
        environment |= {**_NO_NETWORK, "NO_PROXY": "", "no_proxy": "", "KUBECONFIG": os.devnull}
        try:
            done = process.run(command, SECONDS, cwd=top, env=environment)
        except TimeoutError:
            message = f"{name} did not finish in {SECONDS} seconds"
            raise InputError(rules.RENDER_FAILED.found(message, place)) from None
    if done.returncode:
        why = reason(done.stderr).replace(f"{top}/", "").replace(top, ".")
        raise InputError(rules.RENDER_FAILED.found(f"{name} failed: {why}", place))
    return done.stdout


def run_once(name: str, command: list[str], job: Job, place: Place, cache: Results) -> bytes:
    """As `run`, for a program whose output depends on nothing but the job. No failure is kept."""
    if not cache:
        return run(name, command, job, place)
    files = [
        (path, content.id if isinstance(content, Blob) else [digest(content)])
        for path, content in sorted(job.files.items())
    ]
    key = [name, versions(command[0]), command[1:], files]
    if (output := cache.get(key)) is None:
        cache.put(key, output := run(name, command, job, place))
    return output


def versions(*programs: str) -> list[str]:
    """Returns what tells the first of the programs that is installed from any other build of it."""
    if (program := next(filter(None, map(shutil.which, programs)), None)) is None:
        return []
    status = os.stat(program)
    return [str(status.st_size), _version(os.path.abspath(program), status.st_ctime_ns)]


@lru_cache(8)
def _version(program: str, _changed: int) -> str:
    """The start of the file has its build id. A launcher must be asked, as it starts another."""
    with open(program, "rb") as file:
        start = file.read(1 << 20)
    if _is_script(program):
        flags = ["--client"] if os.path.basename(program) == "kubectl" else []
        with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:  # Where it is run, too.
            start += process.run([program, "version", *flags], SECONDS, cwd=scratch).stdout
    return digest(start)


def _is_script(program: str) -> bool:
    with open(program, "rb") as file:
        return file.read(2) == b"#!"
