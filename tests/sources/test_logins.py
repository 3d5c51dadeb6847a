"""Which login a registry gets, beside podman, and that no other server gets it."""

import base64
import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from krmfn.core.settings import Settings
from krmfn.sources import git as git_source
from krmfn.sources import logins, oci, resolver, web
from krmfn.sources.address import Login, host_of, parse
from krmfn.sources.failure import SourceError
from krmfn.sources.registry import Registry
from support import MODULES, krmfn, program, remotes, run, write
from support.git import git
from support.homes import empty_home, script

HOST = "registry.invalid"  # Only looked up in files.
MODULE = MODULES / "set-annotation"
DOCKER = "home/.docker/config.json"
RUNTIME = "home/run/containers/auth.json"
SECONDS = 60
OK = (200, {}, {"token": "pass"})


@pytest.fixture(autouse=True)
def home(in_empty_folder, monkeypatch):
    monkeypatch.setenv("PATH", os.path.abspath("bin"), prepend=os.pathsep)
    home = empty_home(monkeypatch)
    write(home / ".netrc", "machine 127.0.0.1 login git password netrc\n").chmod(0o600)
    return home


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    with remotes.registry(folder, password="hush-hush") as host:
        yield host, folder / "tls.crt"


@pytest.fixture
def host(private, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(private[1]))
    return private[0]


def auth(username, password="hush"):
    return {"auth": base64.b64encode(f"{username}:{password}".encode()).decode()}


def basic(username, password="hush"):
    return f"Basic {auth(username, password)['auth']}"


def store(path=DOCKER, auths=None, **settings):
    return write(path, json.dumps({"auths": auths or {}, **settings}))


def helper(name, username="helped", code=0):
    answer = json.dumps({"Username": username, "Secret": "hush"})
    script(f"bin/docker-credential-{name}", f"cat > asked; echo '{answer}'; exit {code}")


def empty_helper(name):
    text = "echo credentials not found in native keychain; exit 1"
    script(f"bin/docker-credential-{name}", text)


def podman(*arguments, **options):
    # Storage of its own, so that it leaves the machine's alone. Its path must be short.
    with tempfile.TemporaryDirectory() as folder:
        flags = (f"--{name}={folder}/{name}" for name in ("root", "runroot", "tmpdir"))
        return run("podman", *flags, "--storage-driver=vfs", *arguments, **options)


def user(name=f"{HOST}/team/a"):
    login = logins.stored(*name.split("/", 1), SECONDS)
    return login and login.username


def agreed_user(name=f"{HOST}/team/a"):
    done = podman("login", "--get-login", name)
    assert done.code == 0 or "not logged into" in done.err, done.err
    assert user(name) == (done.out.strip() or None)
    return user(name)


@pytest.mark.programs
@pytest.mark.parametrize(
    ("name", "keys", "chosen"),
    [
        ("r.invalid/team/a", "r.invalid r.invalid/other r.invalid/team/a r.invalid/team", 2),
        ("r.invalid/team/a", "r.invalid r.invalid/team/a/b r.invalid/team", 2),
        ("r.invalid/team-b/a", "r.invalid/team r.invalid", 1),
        ("r.invalid/team/a", "r.invalid/other r.invalid:5000 index.r.invalid", None),
        ("r.invalid:5000/a", "r.invalid r.invalid:500 http://r.invalid:5000/v1/", 2),
        ("r.invalid/a", "https://r.invalid r.invalid", 1),
        ("docker.io/team/a", "https://index.docker.io/v1/", 0),
        ("docker.io/team/a", "https://index.docker.io/v1/ docker.io/team", 1),
        ("registry-1.docker.io/team/a", "docker.io", 0),
        ("docker.io/team/a", "registry-1.docker.io", 0),
    ],
)
def test_the_most_specific_entry_wins(name, keys, chosen):
    store(RUNTIME, {key: auth(f"user{index}") for index, key in enumerate(keys.split())})
    assert agreed_user(name) == (None if chosen is None else f"user{chosen}")


@pytest.mark.programs
def test_the_first_file_with_a_login_wins(home):
    paths = [RUNTIME, "home/.config/containers/auth.json", DOCKER]
    for path in paths:
        store(path, {HOST if path == RUNTIME else f"{HOST}/team": auth(path)})
    write(home / ".dockercfg", json.dumps({f"https://{HOST}/v1/": auth("legacy")}))
    for path in paths:
        assert agreed_user() == path
        store(path, {HOST: {}, f"{HOST}/other": auth("other")})
    assert agreed_user() == "legacy"


def test_variables_move_the_files(monkeypatch):
    store(DOCKER, {HOST: auth("usual")})
    for variable, value, path in [
        ("DOCKER_CONFIG", "docker", "docker/config.json"),
        ("DOCKER_AUTH_CONFIG", json.dumps({"auths": {HOST: auth("DOCKER_AUTH_CONFIG")}}), "unread"),
        ("XDG_CONFIG_HOME", "xdg", "xdg/containers/auth.json"),
        ("XDG_RUNTIME_DIR", "run", "run/containers/auth.json"),
        ("REGISTRY_AUTH_FILE", "own.json", "own.json"),
    ]:
        monkeypatch.setenv(variable, value)
        store(path, {HOST: auth(variable)})
        assert user() == variable
    write("own.json", "")
    assert user() == "XDG_CONFIG_HOME"


@pytest.mark.programs
def test_a_helper_for_the_host_replaces_the_entries_of_its_file():
    helper("a")
    store(RUNTIME, {f"{HOST}/team": auth("written")}, credHelpers={HOST: "a", "b.invalid": "b"})
    assert (agreed_user(), Path("asked").read_text()) == ("helped", HOST)
    empty_helper("a")
    store(DOCKER, {HOST: auth("next")})
    assert agreed_user() == "next"


def test_dockers_store_and_its_fields():
    helper("a")
    written = {HOST: {"username": "written", "password": "hush"}, f"{HOST}/own": auth("own")}
    store(auths=written, credsStore="a")
    assert (user(), user(f"{HOST}/own/a"), user("docker.io/a")) == ("helped", "own", "helped")
    assert Path("asked").read_text() == "https://index.docker.io/v1/"
    helper("a", "<token>")
    assert logins.stored(HOST, "a", SECONDS) == Login(HOST, "", "", identity_token="hush")
    store(auths=written, credsStore="a", credHelpers={HOST: ""})
    assert user() == "written"
    for name in ("missing", "empty"):
        empty_helper("empty")
        store(auths=written, credsStore=name)
        assert user() == "written"


@pytest.mark.programs
def test_what_podman_login_wrote_opens_its_repositories_alone(host):
    done = podman("login", "--username=team", "--password-stdin", f"{host}/team", stdin="hush-hush")
    assert done.code == 0, done.err
    assert krmfn("fetch", krmfn("push", MODULE, f"oci://{host}/team/a:v1").out.strip()).code == 0
    assert f"docker login {host}" in krmfn("push", MODULE, f"oci://{host}/team-b/a:v1").err


@pytest.fixture
def password_store(monkeypatch):
    program("docker-credential-pass")
    with tempfile.TemporaryDirectory() as keys:  # Short, for the agent's socket.
        monkeypatch.setenv("GNUPGHOME", keys)
        monkeypatch.setenv("PASSWORD_STORE_DIR", os.path.abspath("passwords"))
        try:
            made = ("--batch", "--passphrase=", "--quick-generate-key", "test", "future-default")
            assert run("gpg", *made).code == run("pass", "init", "test").code == 0
            yield
        finally:
            run("gpgconf", "--kill", "gpg-agent")


@pytest.mark.programs
def test_a_real_credential_helper(host, password_store):
    store(RUNTIME, credHelpers={host: "pass"})
    address = f"oci://{host}/helped/a:v1"
    assert f"docker login {host}" in krmfn("push", MODULE, address).err
    done = podman("login", "--username=team", "--password-stdin", host, stdin="hush-hush")
    assert (done.code, "team" in Path(RUNTIME).read_text()) == (0, False), done.err
    assert krmfn("push", MODULE, address).code == 0
    Path(RUNTIME).unlink()
    store(DOCKER, {host: {}}, credsStore="pass")
    assert krmfn("fetch", address).code == 0


@pytest.mark.programs
def test_a_login_from_the_environment_is_not_pushed_to_another_registry(host, monkeypatch):
    for name, value in {"URL": HOST, "USERNAME": "team", "PASSWORD": "hush-hush"}.items():
        monkeypatch.setenv(f"KCL_SRC_{name}", value)
    with pytest.raises(SourceError, match="401"):
        resolver.publish(str(MODULE), parse(f"oci://{host}/team/b:v1"), Settings())
    monkeypatch.setenv("KCL_SRC_URL", host)
    assert resolver.publish(str(MODULE), parse(f"oci://{host}/team/b:v1"), Settings()).is_pinned


def challenge(realm):
    return 401, {"WWW-Authenticate": f'Bearer realm="{realm}",service="s",scope="a b"'}, {}


@contextlib.contextmanager
def hosted(grant=lambda _: OK, serve=lambda _: OK):
    """A registry with a token service on another port: its host, and the requests to both."""
    with remotes.scripted_server(grant) as (realm, asked):

        def answer(request):
            return serve(request) if request.login == "Bearer pass" else challenge(f"{realm}/token")

        with remotes.scripted_server(answer) as (url, requests):
            yield host_of(url), asked, requests


def read(host, seconds=SECONDS):
    registry = Registry(parse(f"oci://{host}/team/a"), None, seconds, plain_http=False)
    return registry.call("GET", "x", 200)


def sent(requests):
    return [request.login for request in requests]


def test_netrc_neither_adds_nor_replaces_a_login():
    def serve(request):
        return OK if request.path == "/moved" else (307, {"Location": "/moved"}, {})

    with hosted(serve=serve) as (host, asked, requests):
        read(host)
        store(auths={host: auth("team")})
        read(host)
    assert sent(asked) == [None, basic("team")]
    assert sent(requests) == [None, "Bearer pass", "Bearer pass"] * 2


def test_an_identity_token_is_exchanged_and_a_registry_token_is_sent():
    with hosted() as (host, asked, _):
        store(auths={host: auth("0000", "") | {"identitytoken": "hush"}})
        read(host)
        store(auths={host: {"registrytoken": "pass"}})
        read(host)
    (request,) = asked
    assert (request.method, request.login) == ("POST", None)
    assert parse_qs(request.body.decode()) == {
        "grant_type": ["refresh_token"],
        "refresh_token": ["hush"],
        "service": ["s"],
        "scope": ["a b"],
        "client_id": ["krmfn"],
    }


def test_no_login_follows_a_redirect_or_an_upload_to_another_server():
    with remotes.scripted_server(lambda _: challenge(f"{other}/token")) as (other, seen):
        away = (307, {"Location": f"{other}/away"}, {})
        with hosted(serve=lambda _: away) as (host, _, _):
            store(auths={host: auth("team")})
            with pytest.raises(SourceError, match=f"redirects to {host_of(other)}"):
                read(host)
        with hosted(grant=lambda _: away) as (host, _, _):
            for entry in (auth("team"), {"identitytoken": "hush"}):
                store(auths={host: entry})
                with pytest.raises(SourceError):
                    read(host)
        upload = {"HEAD": (404, {}, b""), "POST": (202, away[1], {})}
        with hosted(serve=lambda request: upload[request.method]) as (host, _, _):
            store(auths={host: auth("team")})
            with pytest.raises(SourceError, match="redirects to"):
                oci.push(parse(f"oci://{host}/team/a:v1"), {"a": b""}, None, SECONDS)
    assert [(request.method, request.path[:5], request.login) for request in seen] == [
        (method, "/away", None) for method in ("GET", "GET", "PUT")
    ]


@pytest.mark.parametrize(
    ("url", "home", "is_same"),
    [
        ("https://A.test:443/b", "https://a.test/v2/", True),
        ("https://a.test/", "http://a.test/", True),
        ("http://a.test/", "https://a.test/", False),
        ("http://a.test:5000/", "https://a.test:5000/", False),
        ("https://a.test@b.test/", "https://a.test/", False),
        ("https://b.a.test/", "https://a.test/", False),
    ],
)
def test_what_counts_as_the_same_server(url, home, is_same):
    assert web.is_same_server(url, home) == is_same


BROKEN = {
    "docker-credential-a, which .*config.json names, is not on the PATH": lambda: None,
    "failed with exit code 2": lambda: helper("a", code=2),
    "gave no JSON": lambda: script("bin/docker-credential-a", "echo hush"),
    "took more than 1 seconds": lambda: script("bin/docker-credential-a", "sleep 60"),
    "config.json:2 is not JSON": lambda: write(DOCKER, '{"auths":\n hush'),
}


@pytest.mark.parametrize(("says", "damage"), BROKEN.items(), ids=BROKEN)
def test_a_broken_store_stops_only_what_needs_a_login(says, damage, home):
    store(credsStore="a")
    damage()
    with hosted() as (host, _, _):
        assert read(host, seconds=1).status == 200
    with hosted(grant=lambda _: (401, {}, {})) as (host, asked, _):
        write(home / ".dockercfg", json.dumps({host: auth("not-meant")}))
        with pytest.raises(SourceError, match=says) as raised:
            read(host, seconds=1)
    assert ("hush" in f"{raised.value} {raised.value.fix}", sent(asked)) == (False, [None])


def test_a_login_is_not_shown_when_it_is_damaged_or_the_registry_repeats_it():
    def grant(request):
        return (
            401,
            {},
            {"errors": [{"message": f"not {request.login}, hush"}] * bool(request.login)},
        )

    with hosted(grant) as (host, _, _):
        for entry, says in [(auth("a"), "not Basic ***, ***"), ({"auth": "hush"}, "is damaged")]:
            store(auths={host: entry})
            done = krmfn("fetch", f"oci://{host}/a:v1")
            assert (done.code, says in done.err, "hush" in done.err) == (1, True, False)


def test_a_download_uses_netrc_only_for_a_named_host_without_a_login(home):
    def download(url, login=None):
        web.download(parse(f"{url}/main.k"), login, SECONDS)
        return requests[-1].login

    def answer(request):
        return OK if request.path == "/moved" else (302, {"Location": "/moved"}, {})

    with remotes.scripted_server(answer) as (url, requests):
        assert download(url) == basic("git", "netrc")
        assert download(url, Login(host_of(url), "own", "hush")) == basic("own")
        assert download(url.replace("//", "//url:hush@")) == basic("url")
        write(home / ".netrc", "default login git password netrc\n")
        assert download(url) is None
        with remotes.scripted_server(lambda _: (302, {"Location": url}, {})) as (first, _):
            assert download(first, Login(host_of(first), "own", "hush")) is None


def test_netrc_is_not_sent_over_a_network_without_tls(home, monkeypatch):
    write(home / ".netrc", f"machine {HOST} login git password netrc\n")
    with remotes.scripted_server(lambda _: OK) as (proxy, requests):
        monkeypatch.setenv("http_proxy", proxy)
        web.download(parse(f"http://{HOST}/main.k"), None, SECONDS)
        monkeypatch.setenv("KRMFN_PLAIN_HTTP", "1")
        web.download(parse(f"http://{HOST}/main.k"), None, SECONDS)
    assert sent(requests) == [None, basic("git", "netrc")]


def test_a_redirect_to_plain_http_is_not_followed(tmp_path, monkeypatch):
    tls = remotes.certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(tls[0]))
    with (
        remotes.scripted_server(lambda _: OK) as (plain, requests),
        remotes.scripted_server(lambda _: (302, {"Location": plain}, {}), tls) as (url, _),
        pytest.raises(SourceError, match="from HTTPS to plain HTTP"),
    ):
        web.download(parse(f"{url}/main.k"), None, SECONDS)
    assert requests == []


@pytest.mark.programs
def test_git_takes_a_login_through_a_redirect_only_to_the_same_server(home):
    (home / ".netrc").unlink()
    shutil.copytree(MODULE, "repo")
    for command in (["init"], ["add", "."], ["commit", "-m", "one"]):
        git(*command, cwd="repo")
    shutil.copytree("repo", "public")

    def forge(request):
        path, _, query = request.path.partition("?")
        if path.startswith("/old"):
            return 301, {"Location": request.path.replace("/old", "/repo")}, b""
        if path.startswith("/repo") and request.login != basic("team"):
            return 401, {"WWW-Authenticate": 'Basic realm="a"'}, b""
        variables = {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": request.method}
        variables |= {"GIT_PROJECT_ROOT": str(home.parent), "GIT_HTTP_EXPORT_ALL": "1"}
        variables |= {"CONTENT_TYPE": request.headers.get("Content-Type", "")}
        done = run("git", "http-backend", stdin=request.body, env=os.environ | variables)
        head, _, body = done.raw.partition(b"\r\n\r\n")
        return 200, dict(line.split(": ", 1) for line in head.decode().split("\r\n")), body

    def fetch(url, name):
        login = Login(host_of(url), "team", "hush")
        return git_source.download(parse(f"git::{url}/{name}"), login, SECONDS)[1]

    with remotes.scripted_server(forge) as (url, requests):
        assert "main.k" in fetch(url, "repo")
        assert "main.k" in fetch(url, "old")
        requests.clear()
        moved = remotes.scripted_server(lambda one: (301, {"Location": url + one.path}, b""))
        with moved as (first, _):
            assert "main.k" in fetch(first, "public")
            with pytest.raises(SourceError, match="git says"):
                fetch(first, "repo")
    assert set(sent(requests)) == {None}
