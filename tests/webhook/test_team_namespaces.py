"""The webhook for Members with several namespaces, in the cluster `prod` of two."""

import pytest

from support import config, krmfn, member, operator, stream, thing, workload, write
from support.control_plane import ControlPlane
from support.open_kinds import define

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("webhook")]

PLATFORM = config(
    "Platform",
    clusters=[{"name": "dev"}, {"name": "prod"}],
    ceilings={"requests.cpu": 3},
    exceptions=[{"member": "velo", "rule": "quota-weakened", "reason": "a", "until": "2999-01-01"}],
    overrides=[
        {"members": ["ml-*"], "ceilings": {"requests.cpu": 8}},
        {"members": ["chor"], "severities": {"external-ip": "error"}},
    ],
)


def team(name, *entries, **spec):
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in entries]
    return member(name, namespaces=entries, **spec)


def cpu(amount, name, *clusters):
    entry = {"name": name, "quota": {"requests.cpu": amount, "limits.cpu": amount}}
    return entry | ({"clusters": list(clusters)} if clusters else {})


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The user `dev` may do anything, and is not trusted."""
    folder = tmp_path_factory.mktemp("teams")
    platform = write(folder / "repo/platform.yaml", PLATFORM)
    flags = (f"--repo={platform.parent}", "--cluster=prod")
    members = [team("velo", "velo-a", "velo-b"), team("chor", "chor-a")]
    with ControlPlane(folder, controllers=False) as running:
        hooks = operator.install(running, *flags)
        target = (f"--kubeconfig={running.kubeconfig}", f"--platform={platform}", "--cluster=prod")
        assert krmfn("apply", *target, stdin=stream(members)).code == 0
        running.kubectl(
            "create", "clusterrolebinding", "all", "--clusterrole=cluster-admin", "--user=dev"
        )
        running.create(thing("Namespace", "unclaimed"))
        assert running.create(team("early", "chor-a", {"name": "wanted", "clusters": ["dev"]}))[0]
        with operator.webhook(running, *flags) as (_, port):
            operator.register(running, hooks, port)
            running.wait_for(lambda: not running.create(member("default"), True)[0])
            yield running
    assert "Traceback" not in (folder / "webhook.log").read_text()


def attempt(cluster, *arguments, item=None, user="dev"):
    flags = ("--dry-run=server", *([f"--as={user}"] if user else []))
    return cluster.kubectl(*arguments, *flags, stdin=stream(item) if item else "")


def create(cluster, item):
    return attempt(cluster, "create", "-f", "-", item=item)


def set_quota(cluster, namespace, amount, **options):
    patch = f'{{"spec": {{"hard": {{"requests.cpu": "{amount}"}}}}}}'
    return attempt(cluster, "patch", "quota", "member", "-n", namespace, "-p", patch, **options)


@pytest.mark.parametrize(
    ("request_", "rule"),
    [
        (team("a", cpu(2, "b", "dev"), cpu(2, "b", "prod")), None),
        (team("a", cpu(2, "b"), cpu(2, "c", "dev")), "quota-above-ceiling"),
        (team("ml-a", cpu(4, "b"), cpu(4, "c")), None),
        (team("a", cpu(1, "b", "prdo")), "unknown-cluster"),
        (team("a", "b", "b"), "shared-namespace"),
        (team("a", "b", "kube-system"), "reserved-namespace"),
    ],
)
def test_a_member_gets_the_verdict_of_build(cluster, request_, rule):
    write("platform.yaml", PLATFORM)
    write(f"members/{request_['metadata']['name']}/member.yaml", request_)
    built = krmfn("validate", ".")
    accepted, answer = cluster.create(request_, dry_run=True)
    assert (built.code == 0, accepted) == (rule is None, rule is None)
    assert accepted or (f"[{rule}]" in answer["message"] and f"error {rule}" in built.rules)


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (team("a", "velo-a"), "belongs to the member velo"),
        (member("velo-a"), "belongs to the member velo"),
        (team("a", "unclaimed"), "is someone else's"),
        (team("a", "wanted"), "also asked for by the Member early"),
        (team("a", operator.HOME), "krmfn runs there"),
    ],
)
def test_a_member_cannot_ask_for_anothers_namespace(cluster, request_, reason):
    accepted, answer = cluster.create(request_, dry_run=True)
    assert (accepted, reason in answer["message"]) == (False, True)


def test_but_it_may_have_its_own_or_wait_for_one_of_its_name(cluster):
    for request in (
        team("velo", "velo-a"),
        team("chor", "chor-a"),
        team("a", {"name": "wanted", "clusters": ["prod"]}),
    ):
        assert create(cluster, request).err == ""
    waiting = create(cluster, member("unclaimed"))
    assert (waiting.code, "Warning" in waiting.err) == (0, True)
    edit = ("patch", "member", "early", "--type=merge", "-p", '{"spec": {"tier": "small"}}')
    assert attempt(cluster, *edit).code == 0


def test_each_namespace_is_guarded_under_its_members_name(cluster):
    assert (
        "[isolation-removed]" in attempt(cluster, "delete", "netpol", "--all", "-n", "velo-b").err
    )
    assert "[quota-weakened]" in set_quota(cluster, "chor-a", 2).err
    assert set_quota(cluster, "velo-b", 2).err == ""


def test_ceilings_hold_for_the_sum_when_a_quota_is_edited(cluster):
    denied, trusted = (set_quota(cluster, "velo-b", 3, user=user) for user in ("dev", None))
    assert (denied.code, trusted.code) == (1, 0)
    assert all("velo-a has 1, velo-b has 3" in done.err for done in (denied, trusted))


def test_no_one_else_labels_a_namespace_as_a_members(cluster):
    labels = {"krmfn.dev/member": "velo", "app.kubernetes.io/managed-by": "krmfn"}
    assert "reserved" in create(cluster, thing("Namespace", "b", metadata={"labels": labels})).err
    pairs = (f"{key}={value}" for key, value in labels.items())
    assert "reserved" in attempt(cluster, "label", "namespace", "unclaimed", *pairs).err


def test_what_reaches_past_a_namespace_is_a_warning_unless_severities_raise_it(cluster):
    spec = {"ports": [{"port": 80}], "externalIPs": ["192.0.2.1"]}
    velo, chor = (thing("Service", "a", name, spec=spec) for name in ("velo-b", "chor-a"))
    warned, denied = create(cluster, velo), create(cluster, chor)
    assert (warned.code, denied.code) == (0, 1)
    assert all("[external-ip]" in done.err for done in (warned, denied))
    assert cluster.create(chor)[0]  # By an administrator.
    assert attempt(cluster, "label", "service", "a", "-n", "chor-a", "a=b").err == ""
    on_host = workload(namespace="velo-a", pod={"hostNetwork": True})
    assert "[host-access]" in create(cluster, on_host).err
    assert create(cluster, workload(namespace="velo-a")).err == ""


def test_a_policy_of_another_network_plugin_is_held_to_the_guards(cluster):
    kind, version = "CiliumNetworkPolicy", "cilium.io/v2"
    define(cluster, version, kind)
    own = thing(kind, "own", "velo-a", version, spec={"endpointSelector": {}})
    cluster.wait_for(lambda: cluster.create(own)[0])
    edit = ("patch", kind, "own", "-n", "velo-a", "--type=merge", "-p")
    narrowed = '{"spec": {"endpointSelector": {"matchLabels": {"app": "a"}}}}'
    assert attempt(cluster, *edit, narrowed).err == ""
    opened = '{"spec": {"ingress": [{"fromEntities": ["all"]}]}}'
    assert "[other-network-policy]" in attempt(cluster, *edit, opened).err
