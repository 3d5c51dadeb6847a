"""The webhook runs a Platform's `policies` on what a member creates, and agrees with `build`."""

import shutil

import pytest

from support import admission_policy, config, krmfn, member, operator, stream, workload, write
from support.control_plane import ControlPlane

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("webhook-policies")]

# It holds only thanks to the template's LimitRange.
HAS_LIMITS = "object.spec.containers.all(c, has(c.resources.limits))"
NO_TESTS = """\
items = option("items")
assert all item in items { item.metadata.name != "test" }, "name it for its job"
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The cluster, in which the user `velo` may do anything, and the platform repo."""
    folder = tmp_path_factory.mktemp("policies")
    repo, until = folder / "repo", "2999-01-01"
    exception = {"member": "cafe", "rule": "policy/few", "until": until, "reason": "agreed"}
    override = {"members": ["cafe"], "severities": {"policy/names": "info"}}
    write(
        repo / "platform.yaml",
        config(
            "Platform", policies=["cel", "names.k"], exceptions=[exception], overrides=[override]
        ),
    )
    write(repo / "cel/few.yaml", admission_policy("object.spec.replicas <= 3", name="few"))
    write(repo / "cel/limits.yaml", admission_policy(HAS_LIMITS, name="limits", resources=["pods"]))
    write(repo / "names.k", NO_TESTS)
    for name in ("velo", "cafe"):
        write(repo / f"members/{name}/member.yaml", member(name))
    with ControlPlane(folder) as cluster:
        hooks = operator.install(cluster, f"--repo={repo}")
        assert krmfn("apply", repo, "--wait", "--kubeconfig", cluster.kubeconfig).code == 0
        cluster.kubectl("create", "clusterrolebinding", "a", "--clusterrole=admin", "--user=velo")
        with operator.webhook(cluster, f"--repo={repo}") as (_, port):
            operator.register(cluster, hooks, port)
            cluster.wait_for(lambda: "policy/few" in denial(cluster, "velo", workload(replicas=4)))
            yield cluster, repo


def denial(cluster, namespace, item):
    flags = ("--as=velo", f"--namespace={namespace}", "--dry-run=server", "--filename=-")
    return cluster.kubectl("create", *flags, stdin=stream(item)).err


@pytest.mark.parametrize(
    ("namespace", "item", "rule"),
    [
        ("velo", workload(replicas=2), None),
        ("velo", workload(replicas=4), "policy/few"),
        ("velo", workload(name="test", replicas=1), "policy/names"),
        ("cafe", workload(replicas=4), None),
        ("cafe", workload(name="test", replicas=1), None),
    ],
    ids=["allowed", "denied-by-cel", "denied-by-kcl", "allowed-by-an-exception", "by-a-severity"],
)
def test_the_webhook_and_build_agree(served, namespace, item, rule):
    cluster, repo = served
    shutil.copytree(repo, ".", dirs_exist_ok=True)
    write(f"members/{namespace}/app.yaml", item)
    errors = [found for found in krmfn("build").rules if found.startswith("error")]
    message = denial(cluster, namespace, item)
    if rule:
        assert (errors, f"[{rule}]" in message) == ([f"error {rule}"], True)
    else:
        assert (errors, message) == ([], "")


def test_a_namespace_that_is_no_members_is_left_alone(served):
    assert denial(served[0], "default", workload(replicas=4)) == ""
