"""The kinds that are not workloads or storage get each version's own checks."""

import os

import pytest

from krmfn.kube.versions import BUNDLED, DEFAULT
from support import damage, thing

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_MANIFESTS", "1500"))
SOUND = damage.manifests("sound-kinds.yaml")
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
