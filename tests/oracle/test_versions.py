"""The bundled versions are what their API servers say."""

import json

import pytest

from krmfn.kube import openapi, versions
from krmfn.live.client import Client
from support import CASES

pytestmark = [pytest.mark.programs, pytest.mark.parametrize("version", versions.BUNDLED)]


def test_the_schema_and_the_feature_gates(api_servers, version):
    client, bundled = Client(str(api_servers(version).kubeconfig)), versions.load(version)
    crds = client.all_of("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    served = openapi.snapshot(client.get, {crd.at("spec", "group").text for crd in crds})
    assert [name for name in openapi.SECTIONS if served[name] != bundled[name]] == []
    gates = openapi.feature_gates(client.text("metrics"))
    assert len(gates) > 100
    assert {name: bundled["gates"].get(name) for name in gates} == gates


def test_the_recorded_verdicts(api_servers, version):
    server = api_servers(version)
    cases = list(map(json.loads, (CASES / "versions.jsonl").read_text().splitlines()))
    verdicts = {case["name"]: server.create(case["object"], dry_run=True)[0] for case in cases}
    assert verdicts == {case["name"]: case["valid"][version] for case in cases}
