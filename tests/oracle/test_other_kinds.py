"""The kinds that are not workloads or storage get each version's own checks."""

import os

import pytest

from krmfn.kube.admission.simulation import Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from krmfn.kube.versions import BUNDLED, DEFAULT, load
from support import damage, thing
from support.control_plane import ControlPlane

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_MANIFESTS", "1500"))
SOUND = damage.manifests("sound-kinds.yaml")
(EDGES,) = damage.manifests("edge-kinds.yaml")
TEXTS = [
    *damage.TEXTS,
    *("*", "*.a", "a.b.", "a/b/c", "a.b/c", "a%", ".", "..", "/a//b", "/a/..", "/a*", "a-", "1a"),
    *("x" * 129, "x" * 254, "x" * 1025, "a." * 31 + "aa", "é", "a\n", "true", "1", "system-a"),
    *("10.96.0.77", "010.96.0.77", "127.0.0.1", "0.0.0.0", "169.254.0.1", "224.0.0.1", "ff02::1"),
    *("2001:db8::7", "2001:DB8:0::7", "::ffff:10.96.0.77", "10.0.0.1/8", "10.0.0.0/08", "::/0"),
    *("foregroundDeletion", "Event", "exempt", "2030-01-01T00:00:00Z", "2030-13-01T00:00:00Z"),
]
# The server refuses these for its flags, or for what is in the cluster.
LIVE_STATE = (
    'namespaces "',
    'pods "',
    "not configured",
    "not in the valid range",
    "does not match the current range",
    "admin access to devices requires",
    "already exists",
)


def prepare(server):
    """Creates the pod that the Binding is for."""
    server.create(thing("Pod", "waiting", spec={"containers": [{"name": "a", "image": "a"}]}))


def comparison(server, version):
    return damage.Comparison(server, version, ignored=LIVE_STATE)


@pytest.mark.parametrize("version", BUNDLED)
def test_both_refuse_the_same_damage(api_servers, version):
    prepare(server := api_servers(version))
    count = COUNT if version == DEFAULT else COUNT // 5
    comparison(server, version).damage(SOUND, count, texts=TEXTS).assert_same_verdicts()


@pytest.mark.parametrize("version", BUNDLED)
def test_both_draw_the_line_in_the_same_place(api_servers, version):
    compared = comparison(api_servers(version), version)
    for manifest in EDGES:
        compared.ask(str(manifest), manifest)
    compared.assert_same_verdicts()


def with_gates(*gates):
    bundled = load(DEFAULT)
    turned_on = bundled["gates"] | dict.fromkeys(gates, True)
    return KubeAPI(schema=Schema({**bundled, "gates": turned_on}))


def test_a_clusters_gates_change_what_an_address_or_a_name_may_be(tmp_path):
    gates = ("RelaxedServiceNameValidation", "StrictIPCIDRValidation")
    kinds = ("EndpointSlice", "Endpoints", "Ingress", "NetworkPolicy", "Node", "Service")
    sound = [manifest for manifest in SOUND if manifest["kind"] in kinds]
    texts = ["1a", *(text for text in TEXTS if "10." in text or "::" in text)]
    with ControlPlane(tmp_path, version=DEFAULT, controllers=False, gates=gates) as server:
        compared = damage.Comparison(server, api=with_gates(*gates), ignored=LIVE_STATE)
        for manifest in EDGES:
            compared.ask(str(manifest), manifest)
        compared.damage(sound, COUNT // 3, texts=texts).assert_same_verdicts()


def test_an_update_may_keep_an_address_that_a_gate_now_refuses():
    def errors(*addresses):
        old, new = (
            Resource(thing("Service", spec={"ports": [{"port": 80}], "externalIPs": list(listed)}))
            for listed in (["010.0.0.1"], addresses)
        )
        findings = objects.check(new, with_gates("StrictIPCIDRValidation"), old=old)
        return [finding.field for finding in findings]

    assert errors("010.0.0.2", "010.0.0.1") == [("spec", "externalIPs", 0)]


def test_only_one_priority_class_is_the_default(api_servers):
    server, api_version = api_servers(DEFAULT), "scheduling.k8s.io/v1"
    first, second = (
        thing("PriorityClass", name, api_version=api_version, value=1, globalDefault=True)
        for name in ("first", "second")
    )
    assert server.create(first)[0]
    try:
        server.wait_for(lambda: not server.create(second, dry_run=True)[0], seconds=10)
        answer = server.create(second, dry_run=True)[1]
    finally:
        server.request("DELETE", f"{server.collection(first)}/first")
    outcomes = Simulation([Resource(item) for item in (first, first, second)], KubeAPI()).outcomes
    refusal = answer["message"].partition("forbidden: ")[2]
    assert [outcome.message for outcome in outcomes] == [None, None, refusal]
