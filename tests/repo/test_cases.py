"""`krmfn test`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import krmfn, member, stream, write

TEMPLATE = "../../templates/member"


@pytest.fixture(autouse=True)
def cases(repo):
    write("tests/plain/input.yaml", member(template=TEMPLATE))
    write("tests/greedy/input.yaml", member(template=TEMPLATE, quota={"limits.cpu": "99"}))


def test_a_case_with_no_expectation_fails_until_it_is_recorded():
    assert (krmfn("test").code, krmfn("test", "--update").code, krmfn("test").code) == (1, 0, 0)
    assert Path("tests/greedy/expected.txt").read_text().startswith("error quota-above-ceiling: ")
    assert not Path("tests/greedy/expected.yaml").exists()


def test_a_changed_template_fails_with_a_diff_and_in_junit():
    krmfn("test", "--update")
    quota = Path("templates/member/resourcequota.yaml")
    quota.write_text(quota.read_text().replace('"10"', '"11"'))
    done = krmfn("test")
    assert (done.code, '+    pods: "11"' in done.out) == (1, True)
    suite = ElementTree.fromstring(krmfn("test", "--format", "junit").out).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find(".//testcase[failure]").get("name") == "plain"


@pytest.mark.parametrize(
    ("expected", "passes"),
    [
        ("# by hand\nerror quota-above-ceiling\n", True),
        ("error quota-above-ceiling: is 99\n", True),
        ("error quota-above-ceiling: is 98\n", False),
        ("warning quota-above-ceiling\n", False),
        ("error quota-above-ceiling\nerror quota-above-ceiling\n", False),
        ("quota-above-ceiling\n", False),
        ("", False),
    ],
)
def test_findings_can_be_written_by_hand(expected, passes):
    write("tests/greedy/expected.txt", expected)
    assert krmfn("test", "tests/greedy", "--format", "json").json["cases"][0]["passed"] is passes


def test_objects_are_compared_as_data_in_any_order():
    objects = krmfn("generate", "tests/plain/input.yaml").objects
    write("tests/plain/expected.yaml", stream(objects[::-1]))
    assert krmfn("test", "tests/plain").code == 0


def test_no_case_at_all_does_not_pass():
    assert krmfn("test", "templates").code == 2
