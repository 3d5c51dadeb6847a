"""Which context, cluster and user the kubeconfig files give, beside `kubectl config view`."""

import base64
import json
import os
import random
from pathlib import Path

import pytest

from krmfn.core.errors import UsageError
from krmfn.live import access
from krmfn.live.connection import Connection
from support import krmfn, require_version, run, stream, thing, write
from support.homes import empty_home, kubeconfig

SERVER = "https://127.0.0.1:1"  # Nothing here sends a request.


@pytest.fixture(autouse=True)
def home(in_empty_folder, monkeypatch):
    return empty_home(monkeypatch)


@pytest.fixture
def pod(tmp_path, monkeypatch):
    monkeypatch.setattr(access, "ACCOUNT", str(tmp_path / "account"))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "::1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", "1")
    write("account/token", "own\n")
    write("account/namespace", "mounted\n")


def by_kubectl(path=None, context=None):
    flags = [f"--kubeconfig={path}"] * bool(path) + [f"--context={context}"] * bool(context)
    done = run("kubectl", "config", "view", "--minify", "--flatten", "--raw", "-ojson", *flags)
    if done.code:
        return None
    context, cluster, user = (
        (done.json[f"{kind}s"] or [{kind: {}}])[0][kind] for kind in ("context", "cluster", "user")
    )
    return (
        done.json["current-context"],
        context.get("namespace", "default"),
        cluster["server"],
        base64.b64decode(cluster.get("certificate-authority-data", "")),
        f"Bearer {user['token']}" if "token" in user else "",
        base64.b64decode(user.get("client-certificate-data", "")),
        base64.b64decode(user.get("client-key-data", "")),
        user.get("as", ""),
    )


def by_krmfn(path=None, context=None):
    try:
        found = access.find(path, context)
    except UsageError:
        return None
    head = (found.context, found.namespace, found.server, found.authority())
    return (*head, *found.provider(None), found.user["as"].text)


def random_file(choose, number):
    """Each value tells which file it is from. So does each file that it names."""
    for name in ("ca", "crt", "key"):
        write(f"{number}/{name}", f"{name}-{number}")

    def some(**fields):
        return {key: value for key, value in fields.items() if choose.random() < 0.6}

    def entry(kind, name):
        if kind == "context":
            names = {"cluster": choose.choice("ab"), "user": choose.choice("ab")}
            return names | some(namespace=f"{name}{number}")
        if kind == "cluster":
            authority = choose.choice(["ca", "./ca", "../0/ca", os.path.abspath("0/ca")])
            return {"server": f"{SERVER}/{name}{number}"} | some(
                **{"certificate-authority": authority}
            )
        pair = {"client-certificate": "crt", "client-key": "key"} if choose.random() < 0.5 else {}
        return pair | some(token=f"{name}{number}", **{"as": f"{name}{number}"})

    content = some(**{"current-context": choose.choice(["a", "b", "a", "b", ""])})
    for kind in ("context", "cluster", "user"):
        names = choose.sample("ab", choose.choice([0, 1, 2, 2]))
        content[f"{kind}s"] = [{"name": name, kind: entry(kind, name)} for name in names]
    return str(write(f"{number}/config", choose.choice([stream, json.dumps])(content)))


@pytest.mark.programs
def test_random_lists_of_files_merge_as_for_kubectl(monkeypatch):
    usable = 0
    for seed in range(int(os.environ.get("KRMFN_TEST_EXAMPLES", "150")) // 3):
        choose = random.Random(seed)
        paths = [random_file(choose, number) for number in range(3)]
        paths += choose.sample([*paths, "", "missing", str(write("empty", ""))], 2)
        choose.shuffle(paths)
        monkeypatch.setenv("KUBECONFIG", os.pathsep.join(paths))
        context = choose.choice([None, None, None, "b"])
        expected = by_kubectl(context=context)
        assert by_krmfn(context=context) == expected, seed
        usable += expected is not None
    assert usable > 25


TEXT = f"""\
current-context: a
contexts:
- name: a
  context: {{cluster: a, user: a}}
- name: b
  context: {{cluster: a, namespace: other}}
clusters:
- name: a
  cluster: {{server: "{SERVER}"}}
users:
- name: a
  user:
    token: hush
"""
READABLE = {
    "plain": TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "a byte order mark": "\ufeff" + TEXT,
    "UTF-16": TEXT.encode("utf-16"),
    "two files joined": TEXT + TEXT.replace("hush", "later"),
    "a second document": TEXT + "---\ncurrent-context: [b\n",
    "a key in another case": TEXT + "    As: root\nCurrent-Context: b\n",
    "an unknown key": TEXT + "    colour: [1]\n",
    "an alias and a merge": "x: &x {as: root, token: lost}\n" + TEXT + "    <<: *x\n",
    "null": TEXT + "    as:\n    exec: ~\n",
    "a tag": TEXT.replace("hush", "!!str 12"),
    "an anchor on a boolean": TEXT.replace("{server", "{disable-compression: &x yes, server"),
    "a date": TEXT.replace("hush", "2020-01-01"),
}
UNREADABLE = {
    "config:13: users[0].user.token: must be a string, not a number; quote it": TEXT.replace(
        "hush", "1234"
    ),
    "config:14: users[0].user.as-groups: must be a list": TEXT + "    as-groups: hush\n",
    "client-key-data: is not base64": TEXT + "    client-key-data: hush!\n",
    'config:14: users[1].name: there are two users named "a"': TEXT + "- name: a\n",
    "Kind: must be Config": TEXT + "Kind: Pod\n",
    "apiVersion: must be v1": TEXT + "apiVersion: v2\n",
    "config: must be a mapping, not a list": "[hush]",
    "config:13: found undefined alias": TEXT.replace("hush", "*hush"),
    "config:13: this value cannot be read": TEXT.replace("hush", "!!int hush"),
    "config: the data is nested": TEXT + "x: &x [*x]\n",
    'config:1: current-context: there is no context "c"': TEXT.replace(": a", ": c", 1),
    'context.cluster: there is no cluster "c"': TEXT.replace("cluster: a", "cluster: c"),
    'context.user: there is no user "c"': TEXT.replace("user: a", "user: c"),
    "has no current-context; pass --context": TEXT.replace("current-context: a", ""),
}


@pytest.mark.programs
@pytest.mark.parametrize("text", READABLE.values(), ids=READABLE)
def test_what_kubectl_reads_is_read_alike(text):
    Path("config").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert by_krmfn("config") == by_kubectl("config") is not None


def refusal(*arguments):
    with pytest.raises(UsageError) as raised:
        Connection(*arguments)
    assert "hush" not in str(raised.value)
    return str(raised.value)


@pytest.mark.programs
@pytest.mark.parametrize(("says", "text"), UNREADABLE.items(), ids=range(len(UNREADABLE)))
def test_what_kubectl_refuses_is_refused_with_its_place(says, text):
    write("config", text)
    assert says in refusal("config")
    assert by_kubectl("config") is None


@pytest.mark.programs
def test_the_flag_is_one_file_and_beats_the_variable_which_beats_the_home(home, monkeypatch):
    def both(path=None):
        assert by_krmfn(path) == by_kubectl(path)
        return by_krmfn(path) and by_krmfn(path)[0]

    for name in ("flag", "variable"):
        kubeconfig(SERVER, path=name, name=name)
    kubeconfig(SERVER, path=home / ".kube/.kubeconfig", name="former")
    assert both() == "former"
    kubeconfig(SERVER, path=home / ".kube/config", name="home")
    monkeypatch.setenv("KUBECONFIG", "")
    assert both() == "home"
    monkeypatch.setenv("KUBECONFIG", "variable")
    assert (both(), both("flag"), both("flag:variable")) == ("variable", "flag", None)
    assert "--kubeconfig takes one file" in refusal("flag:variable")
    for value in ("missing", ":", "~/.kube/config", "variable:home", f"variable:{write('x', '[')}"):
        monkeypatch.setenv("KUBECONFIG", value)
        assert both() is None


@pytest.mark.programs
def test_a_relative_path_does_not_follow_links(tmp_path, monkeypatch):
    kubeconfig(SERVER, cluster={"certificate-authority": "../ca"}, path="real/deep/config")
    write("real/ca", "real")
    write("ca", "linked")
    Path("link").symlink_to("real/deep")
    assert by_krmfn("link/config") == by_kubectl("link/config")
    monkeypatch.chdir("link")
    monkeypatch.setenv("PWD", str(tmp_path / "link"))
    assert by_krmfn("config") == by_kubectl("config")
    assert by_krmfn("config")[3] == b"linked"


def test_the_description_is_one_line_without_a_password():
    user = {"token": "hush", "as": "dev"}
    found = Connection(kubeconfig("https://me:hush@127.0.0.1:1/k8s/?x", user, name="one\ntwo"))
    assert (found.context, found.server) == ("one\ntwo", f"{SERVER}/k8s")
    assert found.description == rf"context one\ntwo, server {SERVER}/k8s, as dev"
    assert Connection(kubeconfig(SERVER)).description.endswith(", with no credentials")


def test_a_misspelt_context_stops_a_command():
    flags = ("--kubeconfig", kubeconfig(SERVER, name="staging"), "--context=stagign")
    done = krmfn("apply", *flags, stdin=stream(thing("ConfigMap")))
    assert (done.code, 'did you mean "staging"' in done.err) == (2, True)


def test_a_pod_uses_its_own_account_unless_a_context_names_a_cluster(pod, monkeypatch):
    def found():
        one = access.find()
        return one.context, one.server, one.namespace, one.provider(None).authorization

    monkeypatch.setenv("KUBECONFIG", "config")
    assert found() == (None, "https://[::1]:1", "mounted", "Bearer own")
    write("config", "")
    monkeypatch.setenv("POD_NAMESPACE", "named")
    assert found() == (None, "https://[::1]:1", "named", "Bearer own")
    only_a_namespace = [{"name": "a", "context": {"namespace": "shop"}}]
    write("config", {"current-context": "a", "contexts": only_a_namespace})
    assert found() == (None, "https://[::1]:1", "shop", "Bearer own")
    kubeconfig(SERVER, {"token": "other"})
    assert found() == ("a", SERVER, "named", "Bearer other")
    write("config", TEXT.replace("cluster: a", "cluster: c"))
    assert "there is no cluster" in refusal()
    write("config", TEXT.replace("cluster: a, ", ""))
    assert "contexts[0].context.cluster: is missing" in refusal()


def test_a_pod_follows_its_rotating_token(pod):
    provider = access.find().provider
    write("account/token", "next\n")
    assert provider(None).authorization == "Bearer next"
    Path("account/token").unlink()
    assert provider(None).authorization == "Bearer next"
    assert "there is no kubeconfig" in refusal()


def test_kubernetes_master_counts_only_without_a_cluster(monkeypatch):
    monkeypatch.setenv("KUBERNETES_MASTER", "127.0.0.1:2")
    assert Connection().description == "no context, server http://127.0.0.1:2, with no credentials"
    assert Connection(kubeconfig(SERVER)).server == SERVER


@pytest.mark.programs
def test_a_kuberc_that_sends_kubectl_elsewhere_is_refused(home, monkeypatch):
    def kuberc(command, name, default):
        head = {"apiVersion": "kubectl.config.k8s.io/v1beta1", "kind": "Preference"}
        defaults = [{"command": command, "options": [{"name": name, "default": default}]}]
        write(home / ".kube/kuberc", head | {"defaults": defaults})

    require_version("kubectl", 1, 34)
    write("config", TEXT)
    kuberc("config view", "context", "b")
    assert (by_kubectl("config")[0], Connection("config").context) == ("b", "a")
    kuberc("apply", "context", "b")
    assert "kuberc:6: `kubectl apply` gets --context" in refusal("config")
    assert Connection("config", "a").context == "a"
    for harmless in (("context", "a"), ("server-side", "true")):
        kuberc("apply", *harmless)
        assert Connection("config").context == "a"
    kuberc("delete", "token", "hush")
    assert "--token" in refusal("config", "a")
    monkeypatch.setenv("KUBERC", "off")
    assert Connection("config").context == "a"
