import pytest

from support import config, krmfn, stream, thing, workload, write
from support.isolation import custom, http_route, ingress, pod, rollout, service


def refused(rule, setting, *items):
    write("rules.yaml", config("Rules", **{rule: setting}))
    done = krmfn("--config", "rules.yaml", stdin=stream(list(items)))
    assert set(done.rules) <= {f"error {rule}"}, done.err
    return len(done.rules)


@pytest.mark.parametrize(
    ("image", "is_allowed"),
    [
        ("registry.example/team/shop:1", True),
        ("nginx", True),
        ("eu.mirror.example:5000/a", True),
        ("bitnami/nginx", False),
        ("registry.example/team-b/shop", False),
        ("registry.example.other.example/team/shop", False),
        ("other.example/registry.example/team/shop", False),
        ("other.example/eu.mirror.example:5000/a", False),
    ],
)
def test_registries(image, is_allowed):
    allowed = ["registry.example/team/", "docker.io/library", "*.mirror.example:5000"]
    app = workload(
        "CronJob", container={"image": "nginx"}, pod={"initContainers": [{"image": image}]}
    )
    assert refused("allowed-registries", allowed, app) == (not is_allowed)


@pytest.mark.parametrize(
    ("image", "count"),
    [("a", 1), ("a:latest", 1), ("host:5000/a", 1), ("host:5000/a:1", 0), ("a:latest@sha256:0", 0)],
)
def test_latest(image, count):
    assert refused("no-latest-tag", True, workload(container={"image": image})) == count
    assert refused("no-latest-tag", False, workload(container={"image": image})) == 0


@pytest.mark.parametrize(
    ("pod", "container", "count"),
    [
        ({}, {}, 1),
        ({"runAsNonRoot": True}, {}, 0),
        ({}, {"runAsUser": 1000}, 0),
        ({"runAsNonRoot": True}, {"runAsNonRoot": False}, 1),
        ({"runAsUser": 1000}, {"runAsUser": 0}, 1),
        ({"runAsUser": 0}, {"runAsNonRoot": True}, 1),
    ],
)
def test_root(pod, container, count):
    app = workload(container={"securityContext": container}, pod={"securityContext": pod})
    assert refused("run-as-non-root", True, app) == count


def test_labels():
    items = [thing("Namespace", metadata={"labels": {"team": "a"}}), thing("ConfigMap")]
    assert refused("required-labels", {"*": ["team"], "Namespace": ["cost"]}, *items) == 2


def test_classes_wherever_they_are_named():
    fast = {"spec": {"storageClassName": "fast"}}
    older = {"annotations": {"volume.beta.kubernetes.io/storage-class": "fast"}}
    claims = [
        thing("PersistentVolumeClaim", spec={}),
        thing("PersistentVolumeClaim", metadata=older, spec={"storageClassName": "slow"}),
        workload("StatefulSet", volumeClaimTemplates=[fast]),
        workload(pod={"volumes": [{"ephemeral": {"volumeClaimTemplate": fast}}]}),
    ]
    assert refused("allowed-storage-classes", ["slow"], *claims) == 3
    ingresses = [
        thing("Ingress", spec={"ingressClassName": "inside"}),
        thing("Ingress", metadata={"annotations": {"kubernetes.io/ingress.class": "public"}}),
    ]
    assert refused("allowed-ingress-classes", ["inside"], *ingresses) == 1


@pytest.mark.parametrize(
    ("namespace", "host", "count"),
    [
        ("a", "shop.example", 0),
        ("b", "shop.example", 2),
        ("b", "*.example", 2),
        ("b", "*.shop.example", 0),
    ],
)
def test_hostnames(namespace, host, count):
    items = [
        thing("Ingress", "one", "a", spec={"rules": [{"host": "shop.example"}, {}]}),
        thing("Ingress", "two", namespace, spec={"rules": [{"host": host}, {}]}),
    ]
    assert refused("unique-hostnames", True, *items) == count


def test_a_misspelt_rule_is_an_error():
    write("rules.yaml", config("Rules", **{"no-latest": True}))
    assert (
        'did you mean "no-latest-tag"'
        in krmfn("--config", "rules.yaml", stdin=stream(workload())).err
    )


@pytest.mark.parametrize(
    ("rule", "allowed", "good", "bad"),
    [
        (
            "allowed-hostnames",
            ["*.Velo.example"],
            ingress("a.velo.example"),
            http_route("*.example"),
        ),
        ("allowed-priority-classes", ["low"], pod(), rollout(priorityClassName="high")),
        ("allowed-runtime-classes", ["a"], pod(runtimeClassName="a"), pod(runtimeClassName="runc")),
        (
            "allowed-external-ips",
            ["192.0.2.0/28", "2001:db8::1"],
            service(externalIPs=["192.0.2.1", "2001:db8::1"]),
            service(type="LoadBalancer", loadBalancerIP="192.0.2.16"),
        ),
    ],
)
def test_lists_of_what_is_allowed(rule, allowed, good, bad):
    assert (refused(rule, allowed, good), refused(rule, allowed, bad)) == (0, 1)


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (rollout(), "allowed-registries no-latest-tag run-as-non-root"),
        (custom("Task", "tekton.dev/v1", steps=[{"image": "a:1"}]), "allowed-registries"),
        (custom("Prometheus", "monitoring.coreos.com/v1", containers=[{"name": "a"}]), ""),
    ],
)
def test_the_rules_for_pods_warn_of_those_in_a_custom_kind(item, expected):
    enabled = {"allowed-registries": ["a.example"], "no-latest-tag": True, "run-as-non-root": True}
    write("rules.yaml", config("Rules", **enabled))
    done = krmfn("--config", "rules.yaml", stdin=stream(item))
    assert done.rules == [f"warning {rule}" for rule in expected.split()]
