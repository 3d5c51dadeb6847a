"""Templates and modules from a real registry, a real Git remote and a web server."""

import base64
import hashlib
import http.server
import io
import json
import os
import re
import shutil
import tarfile
import threading
from pathlib import Path

import pytest

from krmfn.core.errors import InputError
from krmfn.core.settings import Settings
from krmfn.kcl import anonymous
from krmfn.kube.resource import Resource
from krmfn.sources import resolver
from support import (
    MODULES,
    ROOT,
    config,
    essence,
    kcl_run,
    krmfn,
    member,
    mutate,
    remotes,
    stream,
    thing,
    write,
)
from support.git import commit, git, review, start

pytestmark = pytest.mark.programs

TEMPLATE = ROOT / "templates" / "member"
NOTE = {"annotations": {"by": "kcl"}}


def expand(template, *flags):
    return krmfn("generate", *flags, stdin=stream(member(template=template)))


def annotate(source, **spec):
    return mutate(kcl_run(source, params=NOTE, **spec), thing("ConfigMap"))


def push(folder, address):
    done = krmfn("push", folder, address)
    assert done.code == 0, done.err
    return done.out.strip()


def cache():
    return Path(os.environ["KRMFN_CACHE_DIR"])


@pytest.fixture(scope="module")
def built_in():
    return essence(krmfn(stdin=stream(member())).objects)


@pytest.fixture
def remote(tmp_path_factory):
    """The address of a template in a repo with the tag v1, and the repo."""
    folder = tmp_path_factory.mktemp("remote")
    shutil.copytree(TEMPLATE, folder / "team/templates/member")
    (folder / "team/elsewhere").symlink_to("/etc")
    for command in (["init"], ["add", "."], ["commit", "-m", "one"], ["tag", "-am", "v1", "v1"]):
        git(*command, cwd=folder / "team")
    with remotes.git_daemon(folder) as url:
        yield f"git::{url}/team//templates/member", folder / "team"


def test_a_tag_works_and_the_warning_names_the_digest_to_pin(registry, built_in):
    address = f"{registry[0]}/pin/member:v1"
    pinned = push(TEMPLATE, address)
    assert push(TEMPLATE, address) == pinned
    by_tag, by_digest = expand(address), expand(pinned)
    assert by_tag.rules == ["warning source-not-pinned"]
    assert f"fix: write {pinned}" in by_tag.err
    assert by_digest.err == ""
    assert essence(by_tag.objects) == essence(by_digest.objects) == built_in


def test_with_no_tag_it_is_the_highest_version(registry):
    for version in ("0.9.0", "0.10.0"):
        write("module/main.k", f'items = [{{kind = "ConfigMap", metadata.name = "{version}"}}]')
        push("module", f"{registry[0]}/versions/a:{version}")
    assert annotate(f"{registry[0]}/versions/a").objects[-1]["metadata"]["name"] == "0.10.0"
    assert "404" in annotate(f"{registry[0]}/versions/a:0.0.0").err


@pytest.mark.parametrize("part", ["manifest", "layer"])
def test_what_the_registry_has_changed_is_refused(registry, part):
    write("module/main.k", f"items = []  # {part}")
    pinned = push("module", f"{registry[0]}/tampered/{part}:v1")

    def blob(digest):
        return next(registry[1].glob(f"storage/**/blobs/sha256/*/{digest[-64:]}/data"))

    manifest = blob(pinned)
    layer = blob(json.loads(manifest.read_text())["layers"][0]["digest"])
    target, old, new = (manifest, b".tar", b".TAR") if part == "manifest" else (layer, b"[]", b"{}")
    target.write_bytes(target.read_bytes()[::-1].replace(old[::-1], new[::-1], 1)[::-1])
    done = annotate(pinned)
    assert (done.rules, "has the digest" in done.err) == (["error source-unavailable"], True)
    assert not list(cache().glob("trees/*"))


def test_a_password_and_tls(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("private")
    with remotes.registry(folder, password="hush-hush") as host:
        address = f"oci://{host}/team/annotate:v1"
        monkeypatch.setenv("DOCKER_CONFIG", str(folder))
        assert "is not trusted" in annotate(address).err
        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "tls.crt"))
        assert f"docker login {host}" in krmfn("push", MODULES / "set-annotation", address).err

        secret = base64.b64encode(b"team:hush-hush").decode()
        stored = write(folder / "config.json", json.dumps({"auths": {host: {"auth": secret}}}))
        push(MODULES / "set-annotation", address)
        stored.unlink()

        login = {"url": host, "username": "team", "password": "hush-hush"}
        assert annotate(address, credentials=login).objects[0]["metadata"]["annotations"] == {
            "by": "kcl"
        }
        assert "401" in annotate(address, credentials=login | {"url": "other.example"}).err
        wrong = annotate(address, credentials=login | {"password": "mistaken"})
        assert ("401" in wrong.err, "mistaken" in wrong.err) == (True, False)
        monkeypatch.setenv("KCL_SRC_PASSWORD", "hush-hush")
        assert annotate(address, credentials=login | {"password": "mistaken"}).code == 0


def test_a_registry_that_asks_for_a_token(registry):
    """A front that sends for a token, as hosted registries do, and then to the real one."""
    push(MODULES / "set-annotation", f"{registry[0]}/token/a:v1")

    class Front(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            realm = f"http://127.0.0.1:{self.server.server_port}/token"
            if self.path.startswith("/token?service=s&scope=repository"):
                code, header = 200, ("Content-Type", "application/json")
            elif self.headers["Authorization"] == "Bearer pass":
                code, header = 307, ("Location", registry[0].replace("oci", "http") + self.path)
            else:
                challenge = f'Bearer realm="{realm}",service="s",scope="repository:token/a:pull"'
                code, header = 401, ("WWW-Authenticate", challenge)
            self.send_response(code)
            self.send_header(*header)
            self.end_headers()
            self.wfile.write(b'{"token": "pass"}')

    with remotes.web_server(".", Front) as url:
        assert annotate(url.replace("http", "oci") + "/token/a:v1").rules == [
            "warning source-not-pinned"
        ]


def test_a_branch_moves_and_a_commit_does_not(remote, built_in):
    address, folder = remote
    first = git("rev-parse", "HEAD", cwd=folder).strip()
    assert f"fix: write {address}?ref={first}" in expand(f"{address}?ref=v1").err
    quota = folder / "templates/member/resourcequota.yaml"
    quota.write_text(quota.read_text().replace('"10"', '"11"'))
    git("commit", "-am", "two", cwd=folder)
    assert expand(address).one("ResourceQuota")["spec"]["hard"]["pods"] == "11"
    shutil.rmtree(cache())
    pinned = expand(f"{address}?ref={first}")
    assert (essence(pinned.objects), pinned.err) == (built_in, "")
    assert essence(expand(f"{address}?ref={first[:8]}").objects) == built_in
    assert "git says" in expand(f"{address}?ref=v2").err
    assert "is a link" in expand(address.replace("//templates/member", "")).err


def test_offline_uses_the_cache_alone_and_notices_damage(remote, built_in):
    address = f"{remote[0]}?ref=v1"
    assert "krmfn fetch" in expand(address, "--offline").err
    write("a/member.yaml", member(template=address))
    fetched = krmfn("fetch", "--format", "json").json["sources"]
    assert [one["source"] for one in fetched] == [address]
    shutil.rmtree(remote[1])
    assert essence(expand(address, "--offline").objects) == built_in
    assert expand(fetched[0]["pinned"]).code == 0
    assert expand(address).code == 1
    next(cache().glob("trees/*/templates/member/limitrange.yaml")).write_text("")
    assert expand(address, "--offline").rules == ["error source-unavailable"]


def test_a_member_cannot_choose_what_is_fetched(remote, repo):
    start()
    write("members/velo/member.yaml", member(template=remote[0]))
    assert "template-not-allowed" in review().out
    assert "error template-not-allowed" in krmfn("fetch").rules
    assert not cache().exists()

    shutil.rmtree("apps")
    write("platform.yaml", config("Platform", templates=[f"{remote[0]}*"]))
    commit()
    assert krmfn("build").rules == ["warning source-not-pinned"]
    write("members/cafe/member.yaml", member("cafe"))
    assert "error template-not-allowed" in krmfn("build").rules


def test_a_fetched_template_cannot_include_a_local_folder(registry):
    write("t/kustomization.yaml", {"resources": [os.path.relpath(TEMPLATE, cache() / "trees/x")]})
    assert expand(push("t", f"{registry[0]}/escape/t:v1")).rules == ["error invalid-template"]


def test_dependencies_from_a_registry_and_through_a_modules_own_manifest(registry, monkeypatch):
    write("words/main.k", 'name = "from-a-package"')
    push("words", f"{registry[0]}/packages/my-words:1.0")
    write("module/kcl.mod", '[package]\nname = "m"\n[dependencies]\nmy-words = "1.0"\n')
    program = 'import my_words\nitems = [{kind = "ConfigMap", metadata.name = my_words.name}]\n'
    write("module/main.k", program)
    table = f'my-words = {{oci = "{registry[0]}/packages/my-words", tag = "1.0"}}'
    monkeypatch.setenv("KPM_REG", registry[0].removeprefix("oci://"))
    monkeypatch.setenv("KPM_REPO", "packages")
    for done in (annotate(program, dependencies=table), annotate("./module")):
        assert done.objects[-1]["metadata"]["name"] == "from-a-package"


def test_https_with_a_checksum(tmp_path, monkeypatch):
    tls = remotes.certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(tls[0]))
    shutil.make_archive("module", "zip", MODULES, "set-annotation")
    shutil.copy(MODULES / "set-annotation/main.k", "main.k")
    with remotes.web_server(tmp_path, tls=tls) as url:
        for name in ("main.k", "module.zip"):
            (pinned,) = re.findall("fix: write (.*)", annotate(f"{url}/{name}").err)
            assert pinned.endswith(hashlib.sha256(Path(name).read_bytes()).hexdigest())
            assert annotate(pinned).objects[0]["metadata"]["annotations"] == {"by": "kcl"}
        assert "has the digest" in annotate(f"{url}/main.k?checksum=sha256:{'0' * 64}").err


@pytest.mark.parametrize(
    ("name", "kind", "size", "says"),
    [
        ("../out.k", tarfile.REGTYPE, 1, "leads out"),
        ("/out.k", tarfile.REGTYPE, 1, "leads out"),
        ("main.k", tarfile.SYMTYPE, 0, "is a link"),
        ("main.k", tarfile.REGTYPE, 200_000, "too large"),
    ],
)
def test_an_unsafe_archive_is_refused(name, kind, size, says, tmp_path, monkeypatch):
    entry = tarfile.TarInfo(name)
    entry.type, entry.size, entry.linkname = kind, size, "elsewhere"
    with tarfile.open("a.tgz", "w:gz") as archive:
        archive.addfile(entry, io.BytesIO(bytes(size)))
    monkeypatch.setenv("KRMFN_MAX_BYTES", "100000")
    with remotes.web_server(tmp_path) as url:
        assert says in annotate(f"{url}/a.tgz").err
    assert not cache().exists()


@pytest.fixture
def silent_server():
    released = threading.Event()

    class Silent(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            released.wait()

    with remotes.web_server(".", Silent) as url:
        yield url
        released.set()


def test_a_variable_limits_the_wait_for_a_server(silent_server, monkeypatch):
    monkeypatch.setenv("KRMFN_FETCH_SECONDS", "1")
    assert "took more than 1 seconds" in annotate(f"{silent_server}/main.k").err


@pytest.mark.parametrize(
    "resolve", [resolver.resolve, anonymous.resolve], ids=["trusted", "confined"]
)
@pytest.mark.parametrize("form", ["{}/main.k", "git::{}/repo"])
def test_the_settings_limit_the_wait_for_a_server(resolve, form, silent_server):
    field = Resource(thing("ConfigMap")).at()
    with pytest.raises(InputError, match="took more than 1 seconds"):
        resolve(form.format(silent_server), field, Settings(fetch_seconds=1), None)
