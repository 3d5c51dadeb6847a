"""Random updates get the verdict of a real kubectl and API server, and leave the same object."""

import json
import os
import random
import re
from bisect import bisect_left
from collections import Counter

import pytest
import yaml

from krmfn.core import rules
from krmfn.core.data import drop, put
from krmfn.core.findings import has_errors
from krmfn.kube import defaults, updates
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.checks.metadata import LAST_APPLIED
from krmfn.kube.defaults.edits import without
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import CASES, thing, workload
from support.control_plane import ControlPlane
from support.differences import compare
from support.random_updates import Pairs

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_UPDATES", "150"))
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
VERSIONS = os.environ.get("KRMFN_TEST_KUBERNETES", "1.30 1.34").split()
CRDS = CASES / "updates-crds.yaml"
# What other objects or the server's flags decide, which neither manifest shows.
OF_THE_CLUSTER = re.compile("already allocated|failed to allocate|valid range")


class Cluster:
    def __init__(self, server, flags):
        self._server, self._flags = server, flags

    def apply(self, items):
        """Returns the names that were applied, and what kubectl said of the others."""
        text = "\n".join(map(json.dumps, items))
        # With its defaults, kubectl parses the server's OpenAPI again for each object.
        quick = ("--validate=ignore", "--openapi-patch=false")
        done = self._server.kubectl("apply", *self._flags, *quick, "-o", "name", "-f-", stdin=text)
        applied, said = {line.partition("/")[2] for line in done.out.splitlines()}, done.err
        # A null entry can crash kubectl, which leaves the rest of the items undone.
        if "panic:" in said and len(items) > 1:
            rest = [self.apply([one]) for one in items if one["metadata"]["name"] not in applied]
            return applied.union(*(names for names, _ in rest)), "".join(err for _, err in rest)
        return applied, said

    def take(self, item):
        """Deletes the object, and returns what it was."""
        path = f"{self._server.collection(item)}/{item['metadata']['name']}"
        _, live = self._server.request("GET", path)
        self._server.request("DELETE", path)
        annotations = live["metadata"].get("annotations", {})
        if LAST_APPLIED in annotations:
            live = drop(
                live, ("metadata", "annotations", LAST_APPLIED)[: 2 + (len(annotations) > 1)]
            )
        return live

    def outcomes(self, pairs):
        """Yields each pair whose old object was created, with the verdict and the live object."""
        created, _ = self.apply([old for old, _ in pairs])
        pairs = [pair for pair in pairs if pair[0]["metadata"]["name"] in created]
        applied, text = self.apply([new for _, new in pairs])
        errors = re.split(r"(?m)^(?=[Ee]rror )", text)
        for old, new in pairs:
            name = old["metadata"]["name"]
            said = "".join(error for error in errors if f'"{name}"' in error)
            # Some errors name no object.
            said = said or "".join(error for error in errors if not re.search(r'"n\d+"', error))
            yield old, new, name in applied, said * (name not in applied), self.take(old)


def faults(update, new, api, is_valid, live):
    if has_errors(update.findings) == is_valid:
        yield f"the server {'takes' if is_valid else 'refuses'} it"
    elif is_valid:
        ours = defaults.stored(update.new, api)
        ours, live = (
            one | {"metadata": without(one["metadata"], ("generation", "resourceVersion"))}
            for one in (ours, live)
        )
        if new["kind"] == "Service":  # The stand-ins for node ports differ as the real ones do.
            ours, live = (
                re.sub(r'odePort": \d+', 'odePort": 1', json.dumps(one)) for one in (ours, live)
            )
            ours, live = json.loads(ours), json.loads(live)
        yield from compare(new, ours, live)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "flags", [(), ("--server-side", "--force-conflicts")], ids=["client-side", "server-side"]
)
def test_random_updates_are_judged_as_the_server_judges_them(tmp_path, version, flags):
    api = KubeAPI(map(Resource, yaml.safe_load_all(CRDS.read_text())), Schema(version))
    maker = Pairs(api, random.Random(f"{SEED} {version} {flags}"))
    wrong, verdicts = [], Counter()
    with ControlPlane(tmp_path, version=version, controllers=False) as server:
        assert server.kubectl("apply", "-f", CRDS).code == 0
        assert server.kubectl("wait", "--for=condition=Established", "-f", CRDS).code == 0
        cluster = Cluster(server, flags)
        for start in range(0, COUNT, 200):
            pairs = [maker.make(number) for number in range(start, min(start + 200, COUNT))]
            for old, new, is_valid, said, live in cluster.outcomes(pairs):
                update = updates.apply(Resource(new), Resource(old), api, server_side=bool(flags))
                is_unsure = any(one.rule is rules.NEEDS_LIVE_STATE for one in update.findings)
                is_taken = new["kind"] == "Service" and OF_THE_CLUSTER.search(said)
                if is_taken or (is_unsure and not has_errors(update.findings)):
                    verdicts["live state"] += 1
                    continue
                verdicts["taken" if is_valid else "refused"] += 1
                if found := list(faults(update, new, api, is_valid, live)):
                    ours = [one.message for one in update.findings if one.severity == "error"]
                    wrong.append(
                        {"faults": found, "old": old, "new": new, "ours": ours, "said": said}
                    )
    (tmp_path / "wrong.json").write_text(json.dumps(wrong, indent=1))
    print(dict(verdicts))
    assert wrong == []
    assert min(verdicts["taken"], verdicts["refused"]) > COUNT / 10 > verdicts["live state"]


def test_the_limit_on_a_manifest_that_kubectl_keeps_in_an_annotation(api_servers):
    def sized(count):
        item = thing("ConfigMap", "dashboards", "default", data={"a": "<" * 100 + "a" * count})
        return put(item, ("metadata", "annotations"), {"team": "shop"})

    def is_refused(count):
        return has_errors(
            updates.apply(Resource(sized(count)), Resource(sized(0)), KubeAPI()).findings
        )

    server, first = api_servers("1.34"), bisect_left(range(300_000), True, key=is_refused)
    codes = [
        server.kubectl("apply", "-f-", stdin=json.dumps(sized(n))).code
        for n in (0, first, first - 1)
    ]
    assert codes == [0, 1, 0]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    ("field", "entry", "is_refused"),
    [("secrets", {"namespace": "default"}, True), ("imagePullSecrets", {}, False)],
)
def test_server_side_apply_needs_a_key_that_has_no_default(
    api_servers, version, field, entry, is_refused
):
    old = thing("ServiceAccount", f"keyless-{field.lower()}", "default")
    new = old | {field: [entry]}
    server, api = api_servers(version), KubeAPI(schema=Schema(version))
    codes = [
        server.kubectl("apply", "--server-side", "-f-", stdin=json.dumps(item)).code
        for item in (old, new)
    ]
    update = updates.apply(Resource(new), Resource(old), api, server_side=True)
    assert (codes, has_errors(update.findings)) == ([0, is_refused], is_refused)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("flags", [(), ("--server-side",)], ids=["client-side", "server-side"])
def test_only_server_side_apply_refuses_a_new_object_with_a_repeated_key(
    api_servers, version, flags
):
    item = workload(container={"env": [{"name": "A", "value": value} for value in "12"]})
    text, api = json.dumps(item), KubeAPI(schema=Schema(version))
    done = api_servers(version).kubectl("apply", *flags, "--dry-run=server", "-f-", stdin=text)
    findings = Before([], server_side=bool(flags)).check(Resource(item), api)
    assert done.code == has_errors(findings) == bool(flags)


def test_an_update_sets_the_status_of_a_service_range(api_servers):
    old = thing("ServiceCIDR", api_version="networking.k8s.io/v1", spec={"cidrs": ["192.0.2.0/24"]})
    condition = {"type": "A", "status": "True", "reason": "B", "message": "c"}
    condition["lastTransitionTime"] = "2030-01-30T23:30:00Z"
    new = old | {"status": {"conditions": [condition]}}
    ((*_, live),) = Cluster(api_servers("1.34"), ()).outcomes([(old, new)])
    ours = updates.apply(Resource(new), Resource(old), KubeAPI()).new.data
    assert ours["status"] == live["status"] == new["status"]
