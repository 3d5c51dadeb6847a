"""A real Gitea on 127.0.0.1, which contacts no other host."""

import contextlib
import http.client
import json
import os
import pwd
import secrets
import shutil
import subprocess
import tempfile
import time
from base64 import b64encode
from pathlib import Path

from support import program, remotes, run, write

ADMINISTRATOR = "platform"

_REVIEW = ("pull_request", "review")
_SETTINGS = """
    [server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = {port}
    ROOT_URL = http://127.0.0.1:{port}/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    SQLITE_JOURNAL_MODE = WAL
    [security]
    INSTALL_LOCK = true
    [cron.update_checker]
    ENABLED = false
    """


class Gitea:
    def __init__(self, port, password):
        self.url, self._port, self._password = f"http://127.0.0.1:{port}", port, password
        self._tokens = {}

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self._port)
        headers = {"Content-Type": "application/json", **(headers or {})}
        with contextlib.closing(connection):
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            content = reply.read()
        assert reply.status < 300, (path, reply.status, content)
        return json.loads(content or "null")

    def api(self, method, path, body=None, user=ADMINISTRATOR):
        if user not in self._tokens:
            self._tokens[user] = self.token(user, "all")
        login = {"Authorization": f"token {self._tokens[user]}"}
        return self.request(method, f"/api/v1{path}", body, login)

    def add_user(self, name):
        user = {"username": name, "email": f"{name}@git.example", "password": self._password}
        self.api("POST", "/admin/users", user | {"must_change_password": False})

    def token(self, user, *scopes):
        login = {
            "Authorization": "Basic " + b64encode(f"{user}:{self._password}".encode()).decode()
        }
        wanted = {"name": secrets.token_hex(4), "scopes": scopes}
        return self.request("POST", f"/api/v1/users/{user}/tokens", wanted, login)["sha1"]

    def remote(self, repo, user=ADMINISTRATOR):
        return f"http://{user}:{self._password}@127.0.0.1:{self._port}/{repo}.git"

    def next_job(self, repo):
        """Takes a pull request's job as a runner of the repo, and returns its `github` context."""
        service = "/api/actions/runner.v1.RunnerService"
        ticket = self.api("POST", f"/repos/{repo}/actions/runners/registration-token")
        wanted = {"name": "test", "token": ticket["token"], "labels": ["ubuntu-latest"]}
        runner = self.request("POST", f"{service}/Register", wanted)["runner"]
        login = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}
        for _ in range(600):
            task = self.request("POST", f"{service}/FetchTask", {}, login).get("task")
            if task and (task["context"]["event_name"], task["context"]["job"]) == _REVIEW:
                return task["context"]
            time.sleep(0.1)
        raise AssertionError("Gitea has started no job")


@contextlib.contextmanager
def running():
    """Gitea does not run as root. `nobody` gets a copy of it, in a folder that it can reach."""
    installed, port, password = program("gitea"), remotes.free_port(), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="gitea-") as folder:
        settings = write(Path(folder, "app.ini"), _SETTINGS.format(port=port))
        path = os.pathsep.join([os.path.dirname(program("git")), os.defpath])
        options = {"cwd": folder, "env": {"HOME": folder, "PATH": path}}
        if os.geteuid() == 0:
            installed, nobody = shutil.copy(installed, folder), pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for owned in (folder, settings):
                os.chown(owned, nobody.pw_uid, nobody.pw_gid)
        gitea = (installed, "--work-path", folder, "--config", str(settings))
        first_user = (
            *("admin", "user", "create", "--admin", "--must-change-password=false"),
            *("--username", ADMINISTRATOR, "--email", "platform@git.example"),
            *("--password", password),
        )
        for command in (["migrate"], first_user):
            done = run(*gitea, *command, **options)
            assert done.code == 0, done.out + done.err
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*gitea, "web"], **quiet, **options) as server:
            try:
                while not remotes.is_listening(port):
                    assert server.poll() is None, "gitea ended"
                    time.sleep(0.05)
                yield Gitea(port, password)
            finally:
                server.kill()
