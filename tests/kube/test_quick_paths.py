"""Each shortcut in validation and admission gives what the plain way gives."""

from random import Random

import pytest

from krmfn.core.data import put
from krmfn.kube import pods
from krmfn.kube.admission import derived, inherited, pod_security, server
from krmfn.kube.admission.pod import with_defaults
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import list_keys, metadata, objects, screening, services
from krmfn.kube.checks.pods import resources
from krmfn.kube.checks.workloads import apps
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import damage, thing, workload
from support.namespaces import Maker
from support.sound_workloads import sound
from support.valid_objects import Grower, seeds

API = KubeAPI()
PORTS = [{"name": "a", "port": 80, "targetPort": "http"}, {"name": "b", "port": 2}]
SERVICE = thing("Service", spec={"clusterIP": "None", "selector": {"a": "b"}, "ports": PORTS})
AMOUNTS = {"requests": {"cpu": "1", "memory": "1Gi"}, "limits": {"cpu": "2", "memory": "2Gi"}}


@pytest.fixture(scope="module")
def manifests():
    """Sound and damaged ones, and some that are grown one random field at a time."""
    random, grown = Random(damage.SEED), []
    grower = Grower(API.schema, random)

    def is_valid(manifest):
        grown.append(manifest)
        return not damage.errors(manifest, API)

    for seed in seeds(API.schema):
        steps = 60 if pods.has_template(Resource(seed)) or seed["kind"] == "Service" else 3
        list(grower.grow(seed, steps, is_valid))
    small = [item for _ in range(60) for item in Maker(random, "shop").objects()]
    small += [SERVICE, workload(container={"resources": AMOUNTS})] * 100
    stock = [*small, *damage.SOUND * 10, *sound(API) * 10]
    return [*small, *grown, *(damage.damaged(random, [one])[1] for one in stock)]


@pytest.mark.parametrize(("version", "is_strict"), [("1.34", False), ("1.30", True)])
def test_the_findings_are_those_of_the_plain_checks(manifests, monkeypatch, version, is_strict):
    api = KubeAPI(schema=Schema(version))
    api.schema.gates["StrictIPCIDRValidation"] = is_strict
    items, parts_of, screened = list(map(Resource, manifests)), screening.parts_of, []

    def recorded(*arguments):
        screened.append(parts_of(*arguments))
        return screened[-1]

    monkeypatch.setattr(screening, "parts_of", recorded)
    quick = [objects.check(item, api) for item in items]
    monkeypatch.setattr(screening, "parts_of", lambda *_: None)
    monkeypatch.setattr(list_keys, "_may_repeat", lambda entries, _: type(entries) is list)
    shortcuts = {
        metadata: "are_labels",
        services: "_is_usual",
        resources: "are_usual",
        apps: "_has_labels",
    }
    for module, name in shortcuts.items():
        monkeypatch.setattr(module, name, lambda *_: False)
    assert quick == [objects.check(item, api) for item in items]
    assert 200 < screened.count(None) < len(screened) / 2


def valid_workloads(manifests):
    items = (Resource(put(one, ("metadata", "namespace"), "shop")) for one in named(manifests))
    return [one for one in items if pods.has_template(one) and not damage.errors(one.data, API)]


def named(manifests):
    return (manifest for manifest in manifests if Resource(manifest).name)


def test_a_pod_that_inherits_its_validity_is_valid(manifests):
    random, heirs = Random(damage.SEED), 0
    for item in valid_workloads(manifests):
        ranges = [Resource(Maker(random, "shop").limit_range())]
        pod = with_defaults(derived.pod_of(item), ranges[: random.randint(0, 1)])
        if inherited.is_valid(pod, item):
            heirs += 1
            assert not damage.errors(pod.data, API)
    assert heirs > 200


HOST_PORT = {"image": "a", "ports": [{"containerPort": 80}]}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
SPREAD = {
    "maxSkew": 1,
    "topologyKey": "zone",
    "whenUnsatisfiable": "DoNotSchedule",
    "labelSelector": {"matchLabels": {"app": "fill"}},
    "matchLabelKeys": ["app"],
}
REFUSED_ONLY_IN_A_POD = {
    "padded image": {"containers": [{"name": "a", "image": " a"}]},
    "implied host ports": {
        "hostNetwork": True,
        "containers": [{"name": name, **HOST_PORT} for name in "ab"],
    },
    "node before the gates": {"nodeName": "a", "schedulingGates": [{"name": "a"}]},
    "claim of an ephemeral volume": {
        "volumes": [
            {"name": "a", "ephemeral": {"volumeClaimTemplate": {"spec": CLAIM}}},
            {"name": "b", "persistentVolumeClaim": {"claimName": "pod-a"}},
        ]
    },
    "merged label": {"topologySpreadConstraints": [SPREAD]},
}


@pytest.mark.parametrize("spec", REFUSED_ONLY_IN_A_POD.values(), ids=REFUSED_ONLY_IN_A_POD)
def test_a_valid_template_can_make_an_invalid_pod(spec):
    item, state = Resource(workload(namespace="shop", pod=spec)), server.APIServerState(API)
    assert not damage.errors(item.data, API)
    state.valid.add(item)
    assert state.attempt_pod(item).cause == "invalid"


def test_a_pod_that_is_plainly_baseline_breaks_none_of_its_checks(manifests, monkeypatch):
    templates = filter(None, (pods.template(Resource(manifest)) for manifest in manifests))
    started = [Resource(template.mapping) for template in templates]
    is_plain = pod_security.is_plainly_baseline
    plain = [pod for pod in started if is_plain(pod.at("spec").mapping, pod.annotations)]
    monkeypatch.setattr(pod_security, "is_plainly_baseline", lambda *_: False)
    for version in ("latest", "v1.7"):
        labels = {"enforce": "baseline", "enforce-version": version}
        labels = {metadata.POD_SECURITY + key: value for key, value in labels.items()}
        namespace = Resource({"metadata": {"labels": labels}})
        assert not any(pod_security.violation(pod, namespace, API) for pod in plain)
    assert 200 < len(plain) < len(started)
