"""How the report groups, folds and cuts a plan. The plans are made here, so they can be large."""

import random
import re
from html import unescape
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import krmfn
from krmfn.core import rules
from krmfn.core.findings import Place
from krmfn.kube import diff
from krmfn.kube.resource import Resource
from krmfn.render.unit import Deployer, Unit
from krmfn.report import markdown
from krmfn.report.review import text
from krmfn.report.review.view import View
from krmfn.review.effects import Effect
from krmfn.review.plan import Step
from krmfn.review.presentation import as_report
from krmfn.review.verdict import Affected, Review
from support import stream, thing


def unit(name="shop", cluster=None, **fields):
    return Unit(name, name, "directory", False, cluster=cluster, **fields)


def item(kind="ConfigMap", name="settings", namespace="shop", **body):
    return Resource(thing(kind, name, namespace, **body))


def update(where, old, new, kind="ConfigMap", name="settings"):
    before, after = (item(kind, name, where.name, **body) for body in (old, new))
    return Step(where, after, "update", "it changes", before)


def value(text):
    return {"data": {"value": text}}


def failure(where, message="it is refused", name="settings"):
    refused = item(name=name, namespace=where.name)
    cause = rules.UPDATE_REFUSED.found(message, Place(f"{where.path}/a.yaml", 3))
    return Step(where, refused, "fail", message, cause=cause._replace(resource=refused.ref))


def report(plan, **fields):
    causes = dict.fromkeys(step.cause for step in plan if step.cause)
    return as_report(Review([*causes, *fields.pop("findings", ())], plan=plan, **fields))


def lines(plan, is_full=False, **fields):
    return text.render(report(plan, **fields).review, View(is_full=is_full)).splitlines()


class Tags(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open, self.seen = [], set()

    def handle_starttag(self, tag, _):
        self.seen.add(tag)
        self.open += [tag] * (tag != "br")

    def handle_endtag(self, tag):
        assert tag == "br" or self.open.pop() == tag


def comment(plan, **fields):
    """Returns the Markdown, once it is known to fit and to make well-formed HTML of our own."""
    written, tags = markdown.render(report(plan, **fields)), Tags()
    tags.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(written))
    ours = "h2 h3 p ul li strong em code br blockquote details summary pre"
    assert (tags.open, tags.seen - set(ours.split())) == ([], set())
    assert len(written.encode()) <= 60_000
    return written


def pod(*containers, **spec):
    return {"spec": {"template": {"spec": {"containers": list(containers)}}, **spec}}


WEB, PROXY = {"name": "web", "image": "web:1"}, {"name": "proxy", "image": "proxy:1"}
LOG, MODE = {"name": "LOG", "value": "info"}, {"name": "MODE", "value": "a"}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (pod(WEB, replicas=2), pod(WEB, replicas=3), "replicas: 2 → 3"),
        (pod(WEB, replicas=2), pod(WEB, replicas="2"), 'replicas: 2 → "2"'),
        (pod(WEB, paused=True), pod(WEB), "paused: true → (none)"),
        (
            pod(WEB, PROXY),
            pod(WEB, PROXY | {"image": "proxy:2"}),
            "containers.proxy.image: proxy:1 → proxy:2",
        ),
        (
            pod(WEB | {"env": [LOG]}),
            pod(WEB | {"env": [MODE, LOG]}),
            "env.MODE.value: (none) → a",
        ),
        (
            pod(WEB | {"args": ["a", "c"]}),
            pod(WEB | {"args": ["a", "b b", "c"]}),
            'args[1]: (none) → "b b"',
        ),
        (pod(WEB | {"args": ["a"]}), pod(WEB | {"args": ["a\nb"]}), "args[0] changes"),
        (pod(WEB | {"args": ["a"]}), pod(WEB | {"args": [""]}), 'args[0]: a → ""'),
    ],
)
def test_an_update_is_told_by_its_fields(old, new, said):
    assert lines([update(unit(), old, new, "Deployment", "web")])[1] == (
        f"shop  ~ Deployment web  {said}"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (value("a\nb"), value("a\nc")),
        ({"data": {}}, {"data": {"value": None}}),
        (pod(WEB, PROXY), pod(PROXY, WEB)),
    ],
)
def test_what_the_fields_leave_unsaid_is_in_a_diff(old, new):
    assert "Diff of shop" in lines([update(unit(), old, new)])


def test_a_thousand_units_that_change_alike_are_one_entry():
    units = [unit(f"team-{number}", "prod") for number in range(1000)]
    plan = [update(one, value(f"{one.name}/1"), value(f"{one.name}/2")) for one in units]
    assert lines(plan) == [
        "ACCEPT: 1000 to update",
        "prod \u203a team-0, team-1 and 998 more  ~ ConfigMap settings  "
        "data.value: <unit>/1 → <unit>/2",
    ]
    assert len(comment(plan).splitlines()) == 2
    assert "team-999" in "".join(lines(plan, is_full=True))


def test_one_unit_that_differs_from_the_others_is_shown_apart():
    plan = [update(unit(f"team-{n}"), value("a"), value("c" if n == 7 else "b")) for n in range(9)]
    assert lines(plan)[-2:] == ["team-7", "  ~ ConfigMap settings  data.value: a → c"]


def test_units_are_sorted_by_cluster():
    places = [("a", "prod"), ("b", "dev"), ("c", "prod")]
    plan = [update(unit(*one), value("0"), value(str(n + 1))) for n, one in enumerate(places)]
    assert lines(plan)[2::2] == ["dev \u203a b", "prod \u203a a", "prod \u203a c"]


def test_a_failure_counts_what_it_holds_up():
    failed = failure(unit())
    held = [failed._replace(item=item(name=f"c{n}"), reason="it is held up") for n in range(12)]
    told = lines([*held, failed])
    assert told[:5] == [
        "REJECT: 1 error",
        "Plan: 13 to fail",
        "",
        "✗ ConfigMap shop/settings will fail [update-refused]",
        "  why    it is refused",
    ]
    assert told[5].startswith("  and    holds up 12 more: ConfigMap c0, ")


def test_many_reasons_for_one_refusal_are_one_entry():
    failed = failure(unit())
    further = [failed.cause._replace(message=f"so is {name}") for name in "abc"]
    told = lines([failed], findings=further)
    assert told[4:6] == ["  why    it is refused", "  also   so is a, so is b, so is c"]
    assert sum(line.startswith("✗") for line in told) == 1


def test_a_cause_shows_no_value_from_a_secret_and_is_told_once():
    failed = failure(unit(), "hunter2 is refused")
    cleaned = failed.cause._replace(message="(hidden) is refused")
    outcome = Review([cleaned], plan=[failed._replace(reason="")], hidden={"hunter2"})
    written = markdown.render(as_report(outcome))
    assert (written.count("is refused"), "hunter2" in written) == (1, False)


@pytest.mark.parametrize(
    ("action", "is_race", "fate"),
    [
        ("delete", True, "may be deleted"),
        ("confirm", False, "will be deleted once someone confirms it"),
        ("replace", False, "will be deleted and made anew"),
        ("orphan", False, "will stay in the cluster, unmanaged"),
        ("fail", False, "will fail"),
    ],
)
def test_each_action_has_its_words_and_its_reason(action, is_race, fate):
    told = lines([Step(unit(), item(), action, "a setting says so", is_race=is_race)])
    assert told[2:4] == [f"- ConfigMap shop/settings {fate}", "  why    a setting says so"]


def test_the_objects_of_nested_applications_are_under_the_outermost():
    def app(name):
        return item("Application", name, "argocd", api_version="argoproj.io/v1alpha1")

    def of(name):
        return unit(name, "a", deployer=Deployer(app(name), Place("apps"), "a", None))

    objects = [("root", app("root")), ("root", app("shop")), ("shop", item())]
    told = lines([Step(of(name), one, "delete", "it goes") for name, one in objects])
    assert told[2:5] == [
        "- Application argocd/root will be deleted",
        "  why    it goes",
        "  with   Application shop, ConfigMap shop/settings",
    ]


def test_a_race_is_not_hidden_among_what_surely_goes():
    gone = Step(unit(), item("Namespace", "shop", None), "delete", "it is pruned")
    told = lines([gone, Step(unit(), item(), "delete", "a race", is_race=True)])
    assert "- ConfigMap shop/settings may be deleted" in told


def test_a_namespace_that_goes_in_two_clusters_has_each_ones_finding_and_contents():
    plan, findings = [], []
    for one in (unit("dev", "dev"), unit("prod", "prod")):
        objects = (item("Namespace", "shop", None), item(name=f"of-{one.name}"))
        plan += (Step(one, gone, "delete", "it is pruned") for gone in objects)
        finding = rules.NAMESPACE_DELETED.found(f"{one.name} loses shop", Place(one.path))
        findings.append(finding._replace(member="shop"))
    effects = {Effect("Deletions", "it goes", rules.NAMESPACE_DELETED): Affected(["shop"])}
    told = [
        line
        for line in lines(plan, findings=findings, effects=effects)
        if "of-" in line or "✗" in line
    ]
    assert told == [
        "✗ dev loses shop [namespace-deleted]",
        "  with   ConfigMap of-dev",
        "✗ prod loses shop [namespace-deleted]",
        "  with   ConfigMap of-prod",
    ]


def test_a_thousand_failures_that_are_alike_are_one_entry_that_names_them_all():
    plan = [failure(unit(f"t{number}")) for number in range(1000)]
    assert lines(plan)[3] == "✗ ConfigMap t0/settings will fail (and 999 alike) [update-refused]"
    assert "ConfigMap t999/settings (t999/a.yaml:3)" in comment(plan)


def test_a_thousand_distinct_failures_are_counted_and_hide_no_loss():
    plan = [failure(unit(f"team-{n}"), f"the value {n}x is refused") for n in range(1000)]
    plan += [update(unit("other"), value("a"), value("b")), Step(unit(), item(), "delete", "gone")]
    written = comment(plan)
    (cut,) = re.findall(r"… and (\d+) more \(update-refused\), which do not fit", written)
    assert written.count("will fail") + int(cut) == 1000
    assert written.partition("<details>")[0].count("will ") == 10
    assert "shop/settings will be deleted" in written.partition("<details>")[0]
    assert "other" not in written
    told = lines(plan)
    assert told[-1] == "… and 991 more (update-refused); --format text shows all"
    assert len(told) < 60
    assert sum("will fail" in line for line in lines(plan, is_full=True)) == 1000


def test_failures_shrink_to_a_line_each_before_any_is_cut():
    plan = [failure(unit(f"team-{n}"), f"the value {n}x is refused") for n in range(500)]
    written = comment(plan)
    assert (written.count("is refused"), "do not fit" in written) == (500, False)


def test_changes_notes_and_diffs_never_take_the_room_of_a_loss():
    plan = [update(unit(f"u{n}"), value("a"), value(f"{n}x\n" * 60)) for n in range(500)]
    plan += [update(unit(f"v{n}"), value("a"), value(f"{n}x" * 40)) for n in range(500)]
    gone = krmfn.loads(stream([thing("ConfigMap", f"old-{n}", "shop") for n in range(300)]))
    plan += [Step(unit(), one, "delete", "it is pruned") for one in gone]
    written = comment(plan, assumptions=[f"{n} " * 200 for n in range(100)])
    assert {f"old-{n}" for n in range(300)} <= set(re.findall(r"old-\d+", written.split("###")[0]))
    assert "more, which do not fit" in written
    assert len(lines(plan)) < 35


@pytest.mark.parametrize("seed", range(20))
def test_any_text_stays_text_in_a_comment_that_fits(seed):
    chance = random.Random(seed)
    parts = [*"\\`*_[]()<>&!|~$-+=. \n\x1bé", "```", "</details>", "<b>", "@team", "http://a.b"]

    def words():
        return "".join(chance.choices(parts, k=chance.choice([1, 5, 400])))

    plan = []
    for _ in range(chance.choice([1, 30])):
        where = unit(words(), words())
        plan += [
            update(where, value(words()), {words(): words()}, name=words()),
            Step(where, item(words(), words(), words()), "delete", words()),
            failure(where, words(), words()),
        ][: chance.randint(1, 3)]
    notes = [rules.NOT_RENDERED.found(words(), Place(words()), words())]
    effects = {Effect("Quota", words()): Affected([words()])}
    written = comment(plan, findings=notes, effects=effects, assumptions=[words()])
    html = MarkdownIt("commonmark").render(written)
    prose = unescape(re.sub("(?s)<code.*?</code>", "", html))
    assert not re.search("@team|http://|\x1b", prose)
    assert all(line.isprintable() for line in lines(plan, findings=notes, effects=effects))


def test_a_diff_of_more_objects_than_fit_on_the_screen_is_made_only_when_asked_for(monkeypatch):
    calls, original = [], diff.text
    monkeypatch.setattr(diff, "text", lambda pairs: calls.append(pairs) or original(pairs))
    where, objects = unit(), [thing("ConfigMap", f"c{number}", "shop") for number in range(60)]
    plan = [Step(where, one, "create", "") for one in krmfn.loads(stream(objects))]
    assert "1 diff" in lines(plan)[-1]
    assert not calls
    assert "  @@ ConfigMap shop/c59 @@" in lines(plan, is_full=True)
