"""Pods, workloads and storage get the verdicts and the words of each version's API server."""

import os
from random import Random

import pytest

from krmfn.core.data import drop, put
from krmfn.core.findings import has_errors
from krmfn.kube import versions
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from support import damage
from support.sound_workloads import sound
from support.valid_objects import Grower

pytestmark = [pytest.mark.programs, pytest.mark.parametrize("version", versions.BUNDLED)]

COUNT = int(os.environ.get("KRMFN_TEST_WORKLOADS", "400"))
# Admission refuses these for what is in the cluster, which is the business of `simulate`.
ADMISSION = ("is forbidden: ", 'namespaces "')
VERSION = ("metadata", "resourceVersion")


class Comparison(damage.Comparison):
    def __init__(self, server, version):
        super().__init__(server, version, ignored=ADMISSION)
        self.sound = sound(self.api)

    def ask(self, label, manifest):
        try:
            super().ask(label, manifest)
        except OSError:  # The server panics at a success policy with no completions.
            assert "successPolicy" in str(manifest), label
            assert damage.errors(manifest, self.api), label

    def accepts(self, manifest):
        if Resource(manifest).namespace:
            return False  # The server overlooks an invalid one where it means nothing.
        accepted = self.verdicts[True]
        self.ask(str(manifest), manifest)
        return self.verdicts[True] > accepted


def test_damaged_manifests(api_servers, version):
    comparison = Comparison(api_servers(version), version)
    comparison.damage(comparison.sound, COUNT).assert_same_verdicts()
    # An older server prints a value as Go does, and 1.34 prints JSON.
    assert comparison.own_words / comparison.messages > (0.85 if version == "1.34" else 0.7)


def test_manifests_that_gain_any_field_of_the_schema(api_servers, version):
    comparison, random = Comparison(api_servers(version), version), Random(damage.SEED)
    grower = Grower(comparison.api.schema, random)
    for manifest in random.choices(comparison.sound, k=COUNT // 20):
        list(grower.grow(manifest, 20, comparison.accepts))
    comparison.assert_same_verdicts()


def test_updates_of_what_a_looser_server_has_stored(api_servers, version):
    comparison, random = Comparison(api_servers(version), version), Random(damage.SEED)
    server, api, differences, forgiven = comparison.server, comparison.api, [], 0
    for manifest in comparison.sound:
        is_created, stored = server.create(manifest)
        if not is_created:
            continue
        key, path = server.etcd_key(stored), f"{server.collection(stored)}/{Resource(stored).name}"
        kept = drop(drop(stored, ("metadata", "managedFields")), VERSION)
        kept = put(kept, ("metadata", "finalizers"), [])
        for label, item in _broken(kept, random, api, len(str(manifest)) * COUNT // 100_000):
            server.plant(key, item)
            old = server.request("GET", path)[1]
            new = put(old, ("metadata", "labels", "touched"), "yes")
            status, answer = server.request("PUT", f"{path}?dryRun=All", new)
            findings = objects.check(Resource(new), api, old=Resource(old))
            forgiven += status < 300
            if (status < 300) == has_errors(findings):
                said = answer.get("message") or [finding.message for finding in findings]
                differences.append(f"{label}: {said}"[:400])
        server.plant(key, kept)
        server.request("DELETE", f"{path}?gracePeriodSeconds=0&propagationPolicy=Background")
    assert forgiven
    assert not differences, "\n".join(differences)


def _broken(stored, random, api, tries):
    """Damaged copies that could not be created, but that the server can read."""
    for _ in range(tries):
        label, item = damage.damaged(random, [stored])
        broken = {error.rule.id for error in damage.errors(item, api)}
        is_readable = broken.isdisjoint(("field-type", "invalid-quantity", "unknown-field"))
        if broken and is_readable and label.split()[1].startswith(("spec.", "template.")):
            yield label, item
