"""`member add` with parameters, add-ons, several namespaces and a last day."""

import os

import pytest

from support import config, krmfn, thing, write
from support.folders import spec_of

PARAMS = {
    "centre": {"type": "string"},
    "port": {"type": "integer"},
    "share": {"type": "number"},
    "public": {"type": "boolean"},
    "size": {"enum": [1, 2, "large"]},
    "ports": {"type": "array", "items": {"type": "integer"}},
    "contact": {"type": "object", "properties": {"floor": {"type": "integer"}}},
    "free": {},
}


@pytest.fixture(autouse=True)
def template():
    write("platform.yaml", config("Platform", clusters=[{"name": "dev"}, {"name": "prod"}]))
    write("templates/member/template.yaml", config("Template", params={"properties": PARAMS}))
    write("templates/member/namespace.yaml", thing("Namespace"))
    own = {"properties": {"interval": {"type": "integer"}}}
    write("templates/member/addons/scraping/template.yaml", config("Template", params=own))
    write("templates/member/addons/scraping/a.yaml", thing("ServiceAccount", "scraper"))


def test_a_value_gets_the_type_that_the_schema_declares():
    given = "centre=0815 port=80 share=0.5 public=false size=2 ports=80,443 contact.floor=3"
    flags = [f"--param={text}" for text in (*given.split(), "free=a: ${b},c=d", "interval=30")]
    done = krmfn("member", "add", "velo", "--addon", "scraping", *flags)
    assert done.code == 0, done.err
    assert spec_of("velo")["params"] == {
        "centre": "0815",
        "port": 80,
        "share": 0.5,
        "public": False,
        "size": 2,
        "ports": [80, 443],
        "contact": {"floor": 3},
        "free": "a: ${b},c=d",
        "interval": 30,
    }


def test_namespaces_go_to_their_clusters():
    flags = "--namespace velo-dev=dev --namespace velo-prod=prod --namespace velo-tools"
    assert krmfn("member", "add", "velo", *flags.split(), "--expires", "2999-03-01").code == 0
    names = [item["metadata"]["name"] for item in krmfn("build", "--cluster", "prod").objects]
    assert (names, spec_of("velo")["expires"]) == (["velo-prod", "velo-tools"], "2999-03-01")


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--param=port=eighty", "port"),
        ("--param=share=NaN", "share"),
        ("--param=center=1", 'did you mean "centre"'),
        ("--param=centre", "KEY=VALUE"),
        ("--addon=scrapping", 'did you mean "scraping"'),
        ("--namespace=velo=prd", 'did you mean "prod"'),
        ("--namespace=a,b", "NAME=CLUSTER"),
        ("--expires=soon", "not a date"),
    ],
)
def test_a_wrong_value_is_named_and_nothing_is_written(flag, words):
    done = krmfn("member", "add", "velo", flag)
    assert (done.code > 0, words in done.err, os.path.exists("members")) == (True, True, False)
