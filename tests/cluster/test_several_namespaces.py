"""`apply`, `delete` and `check` for a member with several namespaces, in several clusters."""

import pytest
import yaml

from support import config, krmfn, member, stream, thing, write

pytestmark = pytest.mark.programs

KEEP = {"annotations": {"krmfn.dev/keep-namespace": "true"}}


def ask(name, *entries, **spec):
    """Writes the Member. An entry's name is that of the member with a suffix."""
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in entries]
    namespaces = [entry | {"name": f"{name}-{entry['name']}"} for entry in entries]
    return write(f"members/{name}/member.yaml", member(name, namespaces=namespaces, **spec)).parent


def platform(**servers):
    clusters = [{"name": name} | ({"server": url} if url else {}) for name, url in servers.items()]
    write("platform.yaml", config("Platform", clusters=clusters))


def report(*arguments, **options):
    done = krmfn(*arguments, "--format=json", **options)
    assert done.code == 0, done.out + done.err
    return done.json


def having(action, answer):
    return {one["namespace"] or one["name"] for one in answer["objects"] if one["action"] == action}


def said(answer):
    return [result["message"] for result in answer["results"]]


def is_there(live, kind, *where):
    return (
        "deletionTimestamp"
        not in (live.get(kind, *where) or {"metadata": ["deletionTimestamp"]})["metadata"]
    )


@pytest.fixture
def pinned(name):
    return ask(name, {"name": "dev", "clusters": ["dev"]}, {"name": "prod", "clusters": ["prod"]})


def test_each_namespace_is_applied_pruned_and_checked(live, name):
    folder, dev, prod = ask(name, "dev", "prod"), f"{name}-dev", f"{name}-prod"
    note = write(folder / dev / "note.yaml", thing("ConfigMap", "note"))
    assert having("created", report("apply", ".", "--wait")) == {dev, prod}
    note.unlink()
    assert having("pruned", report("apply", folder, "--prune")) == {dev}

    live.kubectl("patch", "quota", "member", "-n", prod, "-p", '{"spec": {"hard": {"pods": "99"}}}')
    checked = krmfn("check", folder, "--format=json").json
    assert [(one["name"], one["namespace"], one["asWritten"]) for one in checked["members"]] == [
        (name, dev, True),
        (name, prod, False),
    ]
    assert having("deleted", report("delete", folder, "--yes")) == {dev, prod}


def test_a_namespace_that_left_loses_nothing_until_it_is_deleted_by_name(live, name):
    folder, dev = ask(name, "dev", "prod", "test"), f"{name}-dev"
    write(folder / "note.yaml", thing("ConfigMap", "note"))
    report("apply", folder, "--wait")
    ask(name, "prod", "test")
    (folder / "note.yaml").unlink()
    pruned = report("apply", folder, "--prune", "--yes")
    assert having("pruned", pruned) == {f"{name}-prod", f"{name}-test"}
    assert said(pruned) == [
        f"the namespace {dev} stays, with all that it has: it is not in the input"
    ]
    assert said(report("check", folder)) == [
        f"{name} no longer asks for the namespace {dev} in this cluster"
    ]

    assert having("deleted", report("delete", folder, "-n", f"{name}-test", "-y")) == {
        f"{name}-test"
    }
    whole = report("delete", folder, "--yes", "--dry-run")
    assert dev not in having("deleted", whole)
    assert f"{dev} stays" in str(said(whole))

    assert "is no namespace of" in krmfn("delete", folder, "-n", "default", "--yes").err
    asked = krmfn("delete", folder, "-n", dev)
    assert (asked.code, f"ConfigMap {dev}/note" in asked.err) == (2, True)
    assert is_there(live, "ConfigMap", "note", dev)
    assert having("deleted", report("delete", folder, "-n", dev, "--yes")) == {dev}
    assert is_there(live, "ResourceQuota", "member", f"{name}-prod")


def test_another_members_namespace_is_neither_taken_nor_deleted(live, name):
    report("apply", ask(name, "dev"))
    other = stream(member(f"{name}-other", namespaces=[{"name": f"{name}-dev"}]))
    refused = krmfn("apply", stdin=other)
    assert refused.rules == ["error namespace-not-owned"]
    assert f"belongs to the member {name}" in refused.err
    assert having("deleted", report("delete", "--yes", stdin=other)) == set()
    assert having("configured", report("apply", "--adopt", stdin=other)) == {f"{name}-dev"}


def test_an_object_outside_is_the_members_unless_someone_else_has_it(live, name):
    live.create(thing("Namespace", name))
    write("templates/a/template.yaml", config("Template", "a"))
    write("templates/a/namespace.yaml", thing("Namespace"))
    card = write("templates/a/card.yaml", thing("ConfigMap", "${namespace}", name, metadata=KEEP))
    folder = ask(name, "dev", "prod", template="../../templates/a")
    live.create(thing("ConfigMap", f"{name}-dev", name))
    assert krmfn("apply", folder).rules == ["error object-not-owned"]
    assert said(report("apply", folder, "--adopt")) == []

    ask(name, "prod", template="../../templates/a")
    assert having("pruned", report("apply", folder, "--prune")) == set()
    report("delete", folder, "-n", f"{name}-dev", "--yes")
    report("apply", folder, "--prune")
    assert [is_there(live, "ConfigMap", f"{name}-{end}", name) for end in ("dev", "prod")] == [
        False,
        True,
    ]
    card.unlink()
    assert having("pruned", report("apply", folder, "--prune")) == {name}
    assert is_there(live, "Namespace", name)


def test_the_cluster_is_known_by_its_server(live, name, pinned):
    platform(dev="https://dev.example", prod=f"{live.address}/")
    applied = report("apply", ".", "--wait")
    assert (applied["cluster"], having("created", applied)) == ("prod", {f"{name}-prod"})
    assert [one["namespace"] for one in report("check", pinned)["members"]] == [f"{name}-prod"]
    assert having("deleted", report("delete", pinned / "member.yaml", "-y")) == {f"{name}-prod"}


@pytest.mark.parametrize("command", ["diff", "apply", "delete", "check"])
def test_a_pinned_namespace_goes_to_no_unknown_or_other_cluster(live, name, pinned, command):
    platform(dev=None, prod="https://prod.example")
    assert "error wrong-cluster" in krmfn(command, ".").rules
    platform(dev=live.address, prod=None)
    wrong = krmfn(command, ".", "--cluster=prod")
    assert (wrong.code, "the kubeconfig leads to dev" in wrong.err) == (2, True)
    assert live.get("Namespace", f"{name}-prod") is None


def test_a_context_that_is_named_after_another_cluster_is_refused(live, pinned):
    platform(dev=None, prod=None, test=None)
    assert yaml.safe_load(live.kubeconfig.read_text())["current-context"] == "test"
    assert "context is test, not prod" in krmfn("apply", ".", "--cluster=prod").err


def test_what_was_built_for_one_cluster_goes_only_there(live, name, pinned, tmp_path_factory):
    platform(dev=None, prod=None)
    built, elsewhere = krmfn("build", "--cluster=prod").out, tmp_path_factory.mktemp("no-repo")
    for flags in ([], ["--cluster=dev"]):
        assert krmfn("apply", *flags, stdin=built, cwd=elsewhere).rules == ["error wrong-cluster"]
    platform(dev=live.address, prod=None)
    assert "goes only to prod, and this is dev" in krmfn("apply", stdin=built).err
    applied = report("apply", "--cluster=prod", stdin=built, cwd=elsewhere)
    assert having("created", applied) == {f"{name}-prod"}


def test_a_member_that_moves_to_another_cluster_leaves_its_namespace(live, name):
    platform(dev=None, prod=None)
    assert report("apply", ask(name, "a"))["cluster"] is None  # Nothing is pinned.
    folder = ask(name, {"name": "a", "clusters": ["prod"]})
    moved = report("apply", folder, "--cluster=dev", "--prune")
    assert (moved["objects"], f"{name}-a stays" in said(moved)[0]) == ([], True)
    deleted = report("delete", folder, "--cluster=dev", "-n", f"{name}-a", "--yes")
    assert having("deleted", deleted) == {f"{name}-a"}


def test_each_cluster_has_its_own_capacity(live, pinned):
    clusters = [{"name": "dev", "capacity": {"cpu": "500m"}}, {"name": "prod"}]
    write("platform.yaml", config("Platform", clusters=clusters, capacity={"cpu": "1"}))
    assert krmfn("apply", ".", "--cluster=dev", "--dry-run").rules == ["error over-capacity"]
    assert krmfn("apply", ".", "--cluster=prod", "--dry-run").code == 0
