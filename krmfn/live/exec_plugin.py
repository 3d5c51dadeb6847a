"""Runs a user's credential plug-in, by the protocol of client.authentication.k8s.io."""

import base64
import json
import math
import os
import shutil
import subprocess
import threading
import time
from datetime import datetime

from krmfn.core import progress
from krmfn.core.data import Data
from krmfn.core.errors import InputError, UsageError
from krmfn.live.credentials import Credentials, bearer
from krmfn.live.kubeconfig import file_or_data, path_in, refusal
from krmfn.yaml import lenient, source
from krmfn.yaml.lenient import Value

_GROUP = "client.authentication.k8s.io"
_VERSIONS = (f"{_GROUP}/v1", f"{_GROUP}/v1beta1")
_MODES = ("Never", "IfAvailable", "Always")
_KIND = "ExecCredential"
_TLS_KEYS = ("tls-server-name", "insecure-skip-tls-verify")
_CLUSTER_INFO_KEYS = ("server", *_TLS_KEYS, "proxy-url", "disable-compression")


class ExecPlugin:
    """A Provider. The plug-in runs again when its answer expires or the server rejects it."""

    def __init__(self, settings: Value, cluster: Value) -> None:
        if not settings["command"]:
            raise refusal(settings["command"], "is missing")
        if settings["apiVersion"].text not in _VERSIONS:
            raise refusal(settings["apiVersion"], f"must be {' or '.join(_VERSIONS)}")
        if settings["interactiveMode"].text not in ("", *_MODES):
            raise refusal(settings["interactiveMode"], f"must be one of {', '.join(_MODES)}")
        for variable in settings["env"]:
            if not variable["name"]:
                raise refusal(variable["name"], "is missing")
        self._settings, self._cluster = settings, cluster
        self._lock = threading.Lock()
        self._credentials, self._expiry = Credentials(), -math.inf

    def __call__(self, rejected: Credentials | None) -> Credentials:
        with self._lock:
            # By identity, so that threads that were rejected together renew once.
            if rejected is self._credentials or time.time() > self._expiry:
                with progress.paused():  # The plug-in may ask for a login on the terminal.
                    self._credentials, self._expiry = self._parse(self._run())
            return self._credentials

    def _run(self) -> bytes:
        settings, is_interactive = self._settings, self._is_interactive()
        spec: Data = {"interactive": is_interactive}
        if settings["provideClusterInfo"]:
            spec["cluster"] = _cluster_info(self._cluster)
        info = {"kind": _KIND, "apiVersion": settings["apiVersion"].text, "spec": spec}
        variables = {variable["name"].text: variable["value"].text for variable in settings["env"]}
        try:
            process = subprocess.run(
                [self._program(), *(argument.text for argument in settings["args"])],
                env={**os.environ, **variables, "KUBERNETES_EXEC_INFO": json.dumps(info)},
                # A pipe may hold the manifests, which are not the plug-in's to read.
                stdin=None if is_interactive else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                check=False,
            )
        except (OSError, ValueError) as error:
            raise self._failure(f"cannot be run: {getattr(error, 'strerror', error)}") from None
        if process.returncode:
            raise self._failure(f"failed with exit code {process.returncode}")
        return process.stdout

    def _is_interactive(self) -> bool:
        mode = self._settings["interactiveMode"]
        if mode.text == "Always" and not os.isatty(0):
            fix = "name the input as a file, and run krmfn in one"
            raise refusal(mode, f"is Always, but stdin is not a terminal; {fix}")
        return mode.text != "Never" and os.isatty(0)

    def _program(self) -> str:
        """Searches krmfn's PATH, not one set in `env`, and never trusts a relative entry."""
        command, hint = self._settings["command"], self._settings["installHint"].text
        path = path_in(command) if os.sep in command.text else shutil.which(command.text)
        if not (path and os.path.isabs(path) and os.path.exists(path)):
            raise self._failure(f"is not installed{hint and '; ' + ' '.join(hint.split())}")
        return path

    def _parse(self, output: bytes) -> tuple[Credentials, float]:
        version = self._settings["apiVersion"].text
        try:
            answer = next(lenient.documents(source.from_bytes(output, "")))
        except (InputError, StopIteration):
            raise self._failure(f"printed no {_KIND}") from None
        if answer["apiVersion"].text != version or answer["kind"].text not in ("", _KIND):
            raise self._failure(f"printed no {_KIND} of {version}")
        status = answer["status"]
        token, key = status["token"].text.encode(), status["clientKeyData"].text.encode()
        certificate = status["clientCertificateData"].text.encode()
        if bool(certificate) != bool(key) or not (token or key):
            raise self._failure("must return a token, or a certificate with its key")
        try:
            until = status["expirationTimestamp"]
            expiry = datetime.fromisoformat(until.text).timestamp() if until else math.inf
        except ValueError:
            raise self._failure("returned an expirationTimestamp that is not in RFC 3339") from None
        authorization = bearer(self._settings["command"], token) if token else ""
        return Credentials(authorization, certificate, key), expiry

    def _failure(self, problem: str) -> UsageError:
        command = self._settings["command"]
        return refusal(command, f"the plug-in {command.text} {problem}")


def _cluster_info(cluster: Value) -> Data:
    info = {key: cluster[key].data for key in _CLUSTER_INFO_KEYS if cluster[key]}
    if authority := file_or_data(cluster, "certificate-authority")():
        info["certificate-authority-data"] = base64.b64encode(authority).decode()
    extensions = {entry["name"].text: entry["extension"].data for entry in cluster["extensions"]}
    return info | {"config": extensions.get(f"{_GROUP}/exec")}
