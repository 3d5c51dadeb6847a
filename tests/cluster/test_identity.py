"""Who a real API server takes krmfn for, beside `kubectl auth whoami`."""

import base64
import json
import os
import pty
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from krmfn.core.errors import UsageError
from krmfn.live import access
from krmfn.live.connection import Connection
from support import krmfn, remotes, run, stream, thing, write
from support.control_plane import ControlPlane
from support.homes import empty_home, kubeconfig, script

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("identity")]

GROUP = "client.authentication.k8s.io"
CONFIG = "kube/config"  # Not in the working folder, so that relative paths tell.
AUTHORITY = {"certificate-authority": "ca.crt"}
PAIR = {"client-certificate": "cleo.crt", "client-key": "cleo.key"}


def encoded(content):
    return base64.b64encode(content).decode()


def id_token(expiry):
    return f"e30.{encoded(json.dumps({'exp': expiry}).encode()).rstrip('=')}.hush"


def oidc(expiry):
    settings = {"idp-issuer-url": "https://127.0.0.1:1", "client-id": "a"}
    return {"auth-provider": {"name": "oidc", "config": settings | {"id-token": id_token(expiry)}}}


def plugin(command="./plugin", version="v1", **settings):
    head = {"apiVersion": f"{GROUP}/{version}", "command": command, "interactiveMode": "Never"}
    return {"exec": head | settings}


def answer(version="v1", **status):
    content = {"apiVersion": f"{GROUP}/{version}", "kind": "ExecCredential", "status": status}
    write("answer", json.dumps(content))


class WithUsers(ControlPlane):
    """It knows ann and bob by a token, olga by an ID token, and cleo and dora by a certificate."""

    def _launch(self, name, **flags):
        if name == "kube-apiserver":
            tokens = {"ann": "hush-ann", "bob": "hush-bob", "olga": id_token(2**32)}
            with open(flags["token_auth_file"], "a") as file:
                file.writelines(
                    f"{token},{user},,system:masters\n" for user, token in tokens.items()
                )
            public = [remotes.certificate(self.folder, user)[0] for user in ("cleo", "dora")]
            trusted = "".join(path.read_text() for path in public)
            flags["client_ca_file"] = write(self.folder / "clients.crt", trusted)
        super()._launch(name, **flags)


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with WithUsers(tmp_path_factory.mktemp("identity")) as running:
        yield running


@pytest.fixture
def server(plane, monkeypatch):
    empty_home(monkeypatch)
    monkeypatch.setenv("KUBECONFIG", CONFIG)
    write("kube/ca.crt", (plane.folder / "tls.crt").read_text())
    for name in ("cleo.crt", "cleo.key", "dora.crt", "dora.key"):
        write(f"kube/{name}", (plane.folder / name).read_text())
    write("kube/bob", " hush-bob\r\n")
    script("kube/plugin", "echo >> runs; cat answer")
    answer(token="hush-bob")
    return yaml.safe_load(plane.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]


def configure(server, user, cluster=AUTHORITY):
    kubeconfig(server, user, cluster, CONFIG)


def review(connection):
    body = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    found = connection.call("POST", "apis/authentication.k8s.io/v1/selfsubjectreviews", body)
    return found["status"]["userInfo"]


def whoami():
    """The user's name, once both agree on all about it."""
    done = run("kubectl", "auth", "whoami", "-ojson")
    assert done.code == 0, done.err
    assert review(Connection()) == done.json["status"]["userInfo"]
    return done.json["status"]["userInfo"]["username"]


def refusal():
    """What krmfn says where kubectl fails too."""
    assert run("kubectl", "auth", "whoami").code == 1
    with pytest.raises(UsageError) as raised:
        review(Connection())
    assert "hush" not in str(raised.value)
    return str(raised.value)


def runs():
    return Path("runs").read_text().count("\n")


ANN = {"token": "hush-ann"}
IMPERSONATION = {
    "as": "jürgen",
    "as-uid": "7",
    "as-groups": ["one, two", "three"],
    "as-user-extra": {"example.org/a b%": ["v", "w"], "Scopes": ["z"]},
}
USERS = {
    "a token": (ANN, "ann"),
    "a token file": ({"tokenFile": "bob"}, "bob"),
    "the file beats the token": (ANN | {"tokenFile": "bob"}, "bob"),
    "the token stands in for a missing file": (ANN | {"tokenFile": "missing"}, "ann"),
    "a certificate": (PAIR, "cleo"),
    "a certificate and a token": (PAIR | ANN, "cleo"),
    "impersonation": (ANN | IMPERSONATION, "jürgen"),
    "a plug-in": (plugin(), "bob"),
    "a plug-in and impersonation": (plugin() | {"as": "dev"}, "dev"),
    "a token beats a plug-in": (ANN | plugin("false"), "ann"),
    "a certificate beats a plug-in": (PAIR | plugin("false"), "cleo"),
    "an ID token": (oidc(2**32), "olga"),
    "a token beats an ID token": (ANN | oidc(2**32), "ann"),
}


@pytest.mark.parametrize(("user", "name"), USERS.values(), ids=USERS)
def test_it_is_the_user_that_kubectl_is(server, user, name):
    configure(server, user)
    assert whoami() == name


BAD_USERS = {
    "does not accept the credentials": {"token": "hush"},
    "user.token: contains a line break": {"token": "hush-ann\n"},
    "user.tokenFile: cannot read": {"tokenFile": "missing"},
    "user.tokenFile: /dev/null is empty": {"tokenFile": "/dev/null"},
    "both a token and a username": ANN | {"username": "a", "password": "hush"},
    "user.password: needs username": {"password": "hush"},
    "user.as-groups: needs `as`": ANN | {"as-groups": ["a"]},
    "needs client-key": {"client-certificate": "cleo.crt"},
    "user.client-key: needs client-certificate": {"client-key": "cleo.key"},
    "client-key-data is set too": PAIR | {"client-key-data": "YQ=="},
    "must be a pair": PAIR | {"client-key": "dora.key"},
    "id-token: has expired": oidc(1),
    "use gke-gcloud-auth-plugin": {"auth-provider": {"name": "gcp"}},
    "auth-provider is set too": oidc(2**32) | plugin(),
    "exec.apiVersion: must be": plugin(version="v1alpha1"),
    "exec.command: is missing": plugin(""),
    "interactiveMode: must be one of": plugin(interactiveMode="never"),
    "stdin is not a terminal": plugin(interactiveMode="Always"),
    "is not installed; get it here": plugin("no-such-plug-in", installHint="get it\nhere"),
    "cannot be run: Permission denied": plugin("./bob"),
    "failed with exit code 3": plugin("sh", args=["-c", "cat answer; exit 3"]),
    "printed no ExecCredential": plugin("echo", args=["{hush"]),
    f"printed no ExecCredential of {GROUP}/v1beta1": plugin(version="v1beta1"),
}


@pytest.mark.parametrize(("says", "user"), BAD_USERS.items(), ids=BAD_USERS)
def test_a_user_that_kubectl_cannot_be_is_an_error(server, says, user):
    configure(server, user)
    assert says in refusal()


@pytest.mark.parametrize(
    "status", [{}, {"clientKeyData": "hush"}, {"token": "hush-bob", "expirationTimestamp": "soon"}]
)
def test_half_an_answer_of_a_plug_in_is_an_error(server, status):
    configure(server, plugin())
    answer(**status)
    assert "users[0].user.exec.command: the plug-in ./plugin" in refusal()


def test_a_key_given_as_data_reaches_no_folder(server, tmp_path, monkeypatch):
    user = {f"{key}-data": encoded(Path("kube", name).read_bytes()) for key, name in PAIR.items()}
    configure(
        server, user, {"certificate-authority-data": encoded(Path("kube/ca.crt").read_bytes())}
    )
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    assert whoami() == "cleo"
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert review(Connection())["username"] == "cleo"
    assert os.listdir("tmp") == []


def test_files_that_are_replaced_count_at_once(server):
    configure(server, {"tokenFile": "bob"})
    by_token = Connection()
    configure(server, PAIR)
    by_certificate = Connection()
    assert (review(by_token)["username"], review(by_certificate)["username"]) == ("bob", "cleo")
    write("kube/bob", "hush-ann")
    os.replace("kube/dora.crt", "kube/cleo.crt")
    assert (review(by_token)["username"], review(by_certificate)["username"]) == ("ann", "cleo")
    os.replace("kube/dora.key", "kube/cleo.key")
    assert review(by_certificate)["username"] == "dora"


def test_a_pods_own_account(server, plane, tmp_path, monkeypatch):
    monkeypatch.setattr(access, "ACCOUNT", str(tmp_path / "kube"))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", server.rpartition(":")[2])
    write("kube/token", plane.kubectl("create", "token", "default").out)
    connection = Connection()
    assert review(connection)["username"] == "system:serviceaccount:default:default"
    assert connection.description == f"the pod's own account, server {server}"


def test_a_plug_in_gets_what_kubectl_gives_it(server, tmp_path, monkeypatch):
    line = (
        'printf "%s|" "$PWD" "$@" "$OWN" "$OUTER" >> given; echo "$KUBERNETES_EXEC_INFO" >> given'
    )
    script("bin/login", f"{line}; cat answer")
    script("other/login", "exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("OUTER", "outer")
    variables = {"OWN": "$HOME", "PATH": f"{tmp_path}/other:{os.environ['PATH']}"}
    env = [{"name": name, "value": value} for name, value in variables.items()]
    extensions = [{"name": f"{GROUP}/exec", "extension": {"audience": ["a"]}}]
    more = {"extensions": extensions, "tls-server-name": "127.0.0.1", "disable-compression": True}
    for provides in (True, False):
        user = plugin("login", args=["a b", "*"], env=env, provideClusterInfo=provides)
        configure(server, user, AUTHORITY | more)
        assert whoami() == "bob"
        lines = [one.rsplit("|", 1) for one in Path("given").read_text().splitlines() if one]
        theirs, ours = ((words, json.loads(info)) for words, info in lines[-2:])
        assert ours == theirs
        assert ("cluster" in ours[1]["spec"]) == provides


def test_a_plug_in_runs_again_only_after_expiry_or_a_401(server):
    configure(server, plugin())
    answer(token="hush-ann", expirationTimestamp="2001-01-01T00:00:00Z")
    connection = Connection()
    assert review(connection)["username"] == "ann"
    answer(token="revoked")
    with pytest.raises(UsageError, match="does not accept the credentials"):
        review(connection)
    answer(token="hush-bob", expirationTimestamp="2200-01-01T00:00:00.123456789+01:00")
    before = runs()
    with ThreadPoolExecutor(8) as threads:
        assert {one["username"] for one in threads.map(review, [connection] * 16)} == {"bob"}
    assert runs() == before + 1


def test_a_plug_in_may_give_a_certificate_and_later_another(server):
    def certify(name):
        public, key = (Path(f"kube/{name}.{end}").read_text() for end in ("crt", "key"))
        expired = "2001-01-01T00:00:00Z"
        answer(clientCertificateData=public, clientKeyData=key, expirationTimestamp=expired)

    configure(server, plugin())
    certify("cleo")
    connection = Connection()
    assert whoami() == review(connection)["username"] == "cleo"
    certify("dora")
    assert review(connection)["username"] == "dora"


def test_a_plug_in_gets_a_terminal_but_never_a_pipe(server):
    script("kube/plugin", 'echo "$KUBERNETES_EXEC_INFO" > info; head -1 > read; cat answer')
    configure(server, plugin(interactiveMode="IfAvailable"))
    manifests = write("a.yaml", thing("ConfigMap"))
    done = krmfn("apply", manifests, stdin="not for the plug-in\n")
    assert (done.code, Path("read").read_text()) == (0, "")
    assert json.loads(Path("info").read_text())["spec"] == {"interactive": False}

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"123456\n")
    subprocess.run([sys.executable, "-m", "krmfn", "apply", manifests], stdin=terminal, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert Path("read").read_text() == "123456\n"
    assert json.loads(Path("info").read_text())["spec"] == {"interactive": True}


def test_the_server_is_trusted_as_by_kubectl(server, monkeypatch, recwarn):
    by_name = server.replace("127.0.0.1", "localhost")
    for address, cluster in [
        (server + "/", AUTHORITY),
        (by_name, AUTHORITY | {"tls-server-name": "127.0.0.1"}),
        (by_name, {"insecure-skip-tls-verify": True}),
    ]:
        configure(address, ANN, cluster)
        assert whoami() == "ann"
    assert not [one for one in recwarn if "Insecure" in one.category.__name__]
    for cluster, says in [
        ({}, "certificate verify failed"),
        ({"certificate-authority": "dora.crt"}, "certificate verify failed"),
        (AUTHORITY | {"tls-server-name": "tls"}, "certificate verify failed"),
        ({"certificate-authority": "bob"}, "certificate-authority: holds no certificate"),
        (AUTHORITY | {"certificate-authority-data": "YQ=="}, "keep one of them"),
        (AUTHORITY | {"insecure-skip-tls-verify": True}, "keep one of them"),
        (AUTHORITY | {"proxy-url": "ftp://me:hush@127.0.0.1:1"}, "proxy-url: must be a URL"),
    ]:
        configure(server, ANN, cluster)
        assert says in refusal()
    monkeypatch.setenv("SSL_CERT_FILE", "kube/ca.crt")
    configure(server, ANN, {})
    assert whoami() == "ann"


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_through_a_proxy_with_a_login(server, scheme, tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")  # It does not apply to proxy-url.
    with remotes.proxy(scheme, tmp_path, "me", "hush-hush") as host:
        through = AUTHORITY | {"proxy-url": f"{scheme}://me:hush%2Dhush@{host}"}
        configure(server, PAIR, through)
        assert whoami() == "cleo"
        configure(server, ANN | IMPERSONATION, through)
        assert whoami() == "jürgen"
        configure(server, ANN, AUTHORITY | {"proxy-url": f"{scheme}://me:hush@{host}"})
        assert "through the proxy 127.0.0.1" in refusal()


def test_apply_writes_where_the_first_file_says(server, plane, monkeypatch):
    configure(server, ANN)
    with remotes.scripted_server(lambda _: (500, {}, {})) as (other, requests):
        monkeypatch.setenv("KUBECONFIG", f"{CONFIG}:{kubeconfig(other, name='prod')}")
        assert krmfn("apply", stdin=stream(thing("ConfigMap", "first"))).code == 0
    assert (bool(plane.get("ConfigMap", "first")), requests) == (True, [])
