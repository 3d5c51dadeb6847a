"""A Member's `expires`."""

import datetime

import pytest

from support import config, krmfn, member, run, stream, workload, write
from support.git import review, start

TODAY = datetime.datetime.now(datetime.UTC).date()
MEMBER = "apiVersion: krmfn.dev/v1alpha1\nkind: Member\nmetadata:\n  name: velo\nspec:\n  expires: "


@pytest.mark.parametrize("text", ["2020-03-01", '"2020-03-01"', "2020-3-1", "2020-03-01T00:00:00Z"])
def test_a_past_date_is_a_warning_and_changes_no_object(text):
    done = krmfn(stdin=MEMBER + text)
    assert done.err.startswith(
        "<stdin>:6: warning: the member velo expired on 2020-03-01 [member-e"
    )
    assert done.objects == krmfn(stdin=stream(member())).objects


@pytest.mark.programs
@pytest.mark.parametrize("text", ["2020-03-01", "2020-3-1"])
def test_kustomize_and_kpt_pass_an_unquoted_date_on(text):
    function = '  annotations: {config.kubernetes.io/function: "exec: {path: krmfn}"}\nspec:'
    write("a/member.yaml", MEMBER.replace("spec:", function) + text)
    write("a/kustomization.yaml", {"generators": ["member.yaml"]})
    write("b/member.yaml", MEMBER + text)
    built = run("kustomize", "build", "--enable-alpha-plugins", "--enable-exec", "a")
    evaluated = run("kpt", "fn", "eval", "b", "--exec", "krmfn", "--truncate-output=false")
    for done in (built, evaluated):
        assert (done.code, "expired on 2020-03-01" in done.err) == (0, True), done.err


def test_the_last_day_has_not_passed():
    days = (str(TODAY - datetime.timedelta(days)) for days in (0, 1))
    assert [krmfn(stdin=MEMBER + day).rules for day in days] == [[], ["warning member-expired"]]


@pytest.mark.parametrize("text", ["2027-02-30", "01.03.2027", "soon", '""', "2027", "[]"])
def test_what_is_no_date_is_an_error_at_its_line(text):
    done = krmfn(stdin=MEMBER + text)
    assert (done.code, done.err.startswith("<stdin>:6: error: ")) == (1, True), done.err


def test_an_entrys_date_takes_the_place_of_the_members():
    dates = ({}, {}, {"expires": "2999-01-01"}, {"expires": "2021-01-01"})
    namespaces = [{"name": name, **date} for name, date in zip("abcd", dates, strict=True)]
    text = stream(member(expires="2020-01-01", namespaces=namespaces))
    results = krmfn("validate", "--format", "json", stdin=text).json["results"]
    assert [(one["field"]["path"], one["message"].split("\n")[0]) for one in results] == [
        ("spec.expires", "the member velo, except c, d, expired on 2020-01-01"),
        ("spec.namespaces[3].expires", "the namespace d expired on 2021-01-01"),
    ]


def test_a_date_that_no_entry_takes_is_only_validated():
    namespaces = [{"name": "a", "expires": "2999-01-01"}]
    texts = (stream(member(expires=date, namespaces=namespaces)) for date in ("2020-01-01", "x"))
    assert [krmfn(stdin=text).rules for text in texts] == [[], ["error invalid-config"]]


def test_as_an_error_it_keeps_the_last_output():
    write("members/velo/member.yaml", MEMBER + "2020-01-01")
    krmfn("build", "--out", "rendered")
    write("platform.yaml", config("Platform", severities={"member-expired": "error"}))
    assert krmfn("build", "--out", "rendered").rules == ["error member-expired"]
    assert krmfn("validate", "rendered/velo/krmfn.yaml").code == 0


@pytest.mark.programs
def test_a_review_minds_only_a_date_that_the_change_brings():
    write("members/velo/member.yaml", MEMBER + "2020-01-01")
    write("members/cafe/member.yaml", member("cafe"))
    start()
    for name in ("cafe", "velo"):
        write(f"members/{name}/app.yaml", workload())
        assert review().json["verdict"] == "accept"
    write("members/velo/member.yaml", MEMBER + "2999-01-01")
    assert (review().json["verdict"], review().json["results"]) == ("accept", [])
    write("members/cafe/member.yaml", member("cafe", expires="2020-01-01"))
    assert review().rules == ["warning member-expired"]
