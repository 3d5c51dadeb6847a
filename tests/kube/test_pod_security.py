"""Pod Security follows the version of the cluster."""

import pytest

from krmfn.kube import versions
from krmfn.kube.admission import pod_security
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import thing

ENFORCE = "pod-security.kubernetes.io/enforce"
PROBED = {
    "containers": [
        {"name": "a", "image": "a", "livenessProbe": {"tcpSocket": {"host": "a", "port": 1}}}
    ]
}
BUFFERS = {"securityContext": {"sysctls": [{"name": "net.ipv4.tcp_rmem", "value": "1"}]}}
ENGINE = {"securityContext": {"seLinuxOptions": {"type": "container_engine_t"}}}
ROOT = {"hostUsers": False, "securityContext": {"runAsUser": 0}}
UNMASKED = {
    "hostUsers": False,
    "containers": [{"name": "a", "image": "a", "securityContext": {"procMount": "Unmasked"}}],
}


def namespace(level, version):
    labels = {ENFORCE: level, f"{ENFORCE}-version": version}
    return thing("Namespace", f"{level}-{version.replace('.', '-')}", metadata={"labels": labels})


def pod(spec, within=None):
    return thing("Pod", "a", within, spec={"containers": [{"name": "a", "image": "a"}], **spec})


def violation(spec, api, level="baseline", version="latest"):
    return pod_security.violation(Resource(pod(spec)), Resource(namespace(level, version)), api)


def bundled(version):
    return KubeAPI(schema=Schema(version))


def cluster_of(version, **gates):
    snapshot = dict(versions.load("1.34"))
    return KubeAPI(
        schema=Schema(snapshot | {"version": version, "gates": snapshot["gates"] | gates})
    )


@pytest.mark.parametrize("pinned", ["latest", "v1.34", "v1.99"])
@pytest.mark.parametrize(
    ("spec", "allowed", "refused"),
    [(PROBED, "1.33", "1.34"), (BUFFERS, "1.32", "1.31"), (ENGINE, "1.31", "1.30")],
)
def test_a_server_applies_no_standard_newer_than_itself(spec, allowed, refused, pinned):
    assert violation(spec, bundled(allowed), version=pinned) is None
    assert f'"baseline:{pinned}"' in violation(spec, bundled(refused), version=pinned)


def test_a_newer_cluster_allows_more_sysctls():
    spec = {"securityContext": {"sysctls": [{"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}]}}
    assert violation(spec, cluster_of("1.37")) is None
    assert "forbidden sysctls" in violation(spec, cluster_of("1.36"))


def test_a_feature_gate_turns_off_the_check_of_probes():
    assert violation(PROBED, cluster_of("1.34", ProbeHostPodSecurityStandards=False)) is None


@pytest.mark.parametrize(
    ("api", "pinned", "is_relaxed"),
    [
        (cluster_of("1.34"), "latest", False),
        (cluster_of("1.34", UserNamespacesPodSecurityStandards=True), "v1.25", True),
        (cluster_of("1.35"), "latest", True),
        (cluster_of("1.35"), "v1.34", False),
    ],
)
def test_a_user_namespace_relaxes_the_standards(api, pinned, is_relaxed):
    assert ("runAs" not in violation(ROOT, api, "restricted", pinned)) == is_relaxed
    assert (violation(UNMASKED, api, "baseline", pinned) is None) == is_relaxed


def test_restricted_forbids_an_unmasked_proc_even_in_a_user_namespace():
    assert violation(UNMASKED, cluster_of("1.35"), "restricted").count("procMount (") == 1


@pytest.mark.programs
@pytest.mark.parametrize("version", ["1.30", "1.32"])
def test_an_older_server_gives_the_same_answers(api_servers, version):
    server = api_servers(version)
    for pinned in ("latest", "v1.30", "v1.34"):
        name = (guarded := namespace("baseline", pinned))["metadata"]["name"]
        assert server.create(guarded)[0]
        assert server.create(thing("ServiceAccount", "default", name))[0]
        for spec in (PROBED, BUFFERS, ENGINE):
            is_created, answer = server.create(pod(spec, name), dry_run=True)
            reason = None if is_created else answer["message"].partition("violates ")[2]
            assert violation(spec, bundled(version), version=pinned) == reason
