"""A CustomResourceDefinition is refused for what the server refuses it for."""

import base64

import pytest

from krmfn.core.data import put
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import remotes
from support.random_schemas import definition, holding, ruled

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
PLAIN = definition("part", holding(spec=holding(a=TEXT)))
FIRST = ("spec", "versions", 0)
BUNDLE = ("spec", "conversion", "webhook", "clientConfig", "caBundle")


def of(schema):
    return definition("part", holding(spec=schema))


def findings(crd, old=None, kubernetes="1.34"):
    return objects.check(Resource(crd), KubeAPI((), Schema(kubernetes)), old=old and Resource(old))


def in_group(group, approval=None):
    annotations = {"api-approved.kubernetes.io": approval} if approval else {}
    metadata = {"name": f"parts.{group}", "annotations": annotations}
    return put(PLAIN, ("spec", "group"), group) | {"metadata": metadata}


@pytest.mark.parametrize(
    ("crd", "says"),
    [
        (
            put(PLAIN, ("metadata", "name"), "a.example.com"),
            'must be spec.names.plural+"."+spec.group',
        ),
        (in_group("example"), "should be a domain with at least one dot"),
        (in_group("a.k8s.io"), "Required value: protected groups must have approval annotation"),
        (in_group("kubernetes.io", "yes"), 'either a URL or a reason starting with "unapproved"'),
        (put(PLAIN, (*FIRST, "storage"), False), "exactly one version marked as storage version"),
        (put(PLAIN, (*FIRST, "schema"), None), "openAPIV3Schema: Required value"),
        (
            put(PLAIN, (*FIRST, "selectableFields"), [{"jsonPath": ".spec"}]),
            "must point to a field",
        ),
        (put(PLAIN, ("spec", "conversion"), {"strategy": "webhook"}), "Unsupported value"),
        (of({}), "properties[spec].type: Required value: must not be empty for specified object"),
        (of(TEXT | {"anyOf": [TEXT]}), "anyOf[0].type: Forbidden: must be empty to be structural"),
        (of(TEXT | {"pattern": "(?=a)"}), "must be a valid regular expression, but isn't"),
        (of(TEXTS | {"uniqueItems": True}), "uniqueItems cannot be set to true"),
        (of(TEXTS | {"items": TEXT | {"maxLength": "1"}}), "maxLength must be a whole number"),
        (of(TEXT | {"default": 1}), 'default: Invalid value: "integer"'),
        (of(holding(a=TEXT) | {"default": {"b": ""}}), "must not have unknown fields"),
        (of(ruled(TEXT, "self != ''") | {"default": ""}), "failed rule: self != ''"),
        (of(ruled(holding(a=TEXT), "self.b == ''")), "undefined field 'b'"),
        (of(ruled(TEXT, "self")), "cel expression must evaluate to a bool"),
        (of(ruled(TEXT, "true", messageExpression="1")), "must evaluate to a string"),
        (of(ruled(TEXT, "true", fieldPath=".a")), "must be a valid path"),
        (of(TEXTS | {"items": ruled({"type": "boolean"}, "oldSelf")}), "uncorrelatable portion"),
        (
            of(ruled(TEXTS | {"maxItems": 50}, "self.all(x, x.startsWith(x))")),
            "estimated rule cost exceeds budget by factor of 1.6x",
        ),
    ],
)
def test_a_fault_is_named(crd, says):
    (finding,) = findings(crd)
    assert finding.severity == "error"
    assert says in finding.message


@pytest.mark.parametrize(
    "crd",
    [
        in_group("a.x-k8s.io"),
        in_group("a.k8s.io", "unapproved, a trial"),
        in_group("a.k8s.io", "https://a.example/1"),
        of({"x-kubernetes-int-or-string": True, "anyOf": [{"type": "integer"}, TEXT]}),
        of(TEXTS | {"items": TEXT | {"unknown": 1}}),
        of(ruled(TEXTS | {"items": TEXT | {"maxLength": 9}}, "self.all(x, x.startsWith('a'))")),
    ],
)
def test_a_sound_one_passes(crd):
    assert findings(crd) == []


def test_a_finding_is_at_the_field_as_it_is_written():
    (finding,) = findings(of(TEXT | {"nullable": True, "uniqueItems": True}))
    assert finding.message.startswith("spec.validation.openAPIV3Schema.properties[spec].unique")
    assert finding.field == (
        *FIRST,
        "schema",
        "openAPIV3Schema",
        "properties",
        "spec",
        "uniqueItems",
    )


def test_a_stored_rule_may_use_what_a_new_one_may_not():
    crd = of(ruled(holding(namespace=TEXT), "has(self.namespace)"))
    assert findings(crd, PLAIN, "1.31") != []
    assert findings(crd, crd, "1.31") == findings(crd, PLAIN, "1.32") == []


@pytest.mark.parametrize(
    ("dropped", "rule"), [("v1", "update-refused"), ("v2", "needs-live-state")]
)
def test_only_the_storage_version_is_known_to_be_stored(dropped, rule):
    (first,) = PLAIN["spec"]["versions"]
    old = put(PLAIN, FIRST[:2], [first, first | {"name": "v2", "storage": False}])
    new = put(PLAIN, (*FIRST, "name"), "v2" if dropped == "v1" else "v1")
    assert [finding.rule.id for finding in findings(new, old)] == [rule]


@pytest.mark.programs
def test_an_update_cannot_replace_certificates_by_a_placeholder(tmp_path):
    webhook = {"clientConfig": {"url": "https://127.0.0.1"}, "conversionReviewVersions": ["v1"]}
    crd = put(PLAIN, BUNDLE[:2], {"strategy": "Webhook", "webhook": webhook})
    certificate, _ = remotes.certificate(tmp_path)
    real = put(crd, BUNDLE, base64.b64encode(certificate.read_bytes()).decode())
    placeholder = put(crd, BUNDLE, "Cg==")
    assert findings(placeholder) == findings(placeholder, placeholder) == findings(real, crd) == []
    (finding,) = findings(placeholder, real)
    assert "unable to load root certificates" in finding.message
