"""Updates get the answers that a real API server gave to `kubectl apply`."""

import json
import re

import pytest
import yaml

from krmfn.core.findings import has_errors
from krmfn.kube import updates
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from support import CASES

PAIRS = [json.loads(line) for line in (CASES / "updates.jsonl").read_text().splitlines()]
API = KubeAPI(map(Resource, yaml.safe_load_all((CASES / "updates-crds.yaml").read_text())))
# The server prints these whole, in Go's own form. The fix names the changed field instead.
LEFT_OUT = re.compile(r'(?<=Invalid value: )\{"(?:labels|Spec)":.*?\}: (?=field is immutable)')
# With these, server-side apply has the other verdict.
DIFFERENT = {
    "deploy-default-strategy-to-recreate",
    "deploy-volume-without-source-gets-one",
    "sts-to-on-delete-with-null-rolling",
    "svc-named-tcp-port-loses-udp-twin",
}


def findings(pair, **options):
    return updates.apply(Resource(pair["new"]), Resource(pair["old"]), API, **options).findings


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair["name"])
def test_the_verdict_and_the_message_are_the_servers(pair):
    causes = sorted(one.message for one in findings(pair) if one.severity == "error")
    message = f"[{', '.join(causes)}]" if len(causes) > 1 else "".join(causes)
    assert message == LEFT_OUT.sub("", pair["message"] or "")


def test_server_side_apply_differs_only_where_the_servers_does():
    differing = (
        one for one in PAIRS if has_errors(findings(one, server_side=True)) == one["valid"]
    )
    assert {pair["name"] for pair in differing} == DIFFERENT
