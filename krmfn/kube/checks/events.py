"""Checks Events, of the core group and of events.k8s.io."""

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, invalid, required, unmet
from krmfn.kube.resource import Field

# The server's messages name each field as the core group does.
_NEWER_NAMES = {
    "involvedObject": "regarding",
    "reportingComponent": "reportingController",
    "message": "note",
    "firstTimestamp": "deprecatedFirstTimestamp",
    "lastTimestamp": "deprecatedLastTimestamp",
    "count": "deprecatedCount",
    "source": "deprecatedSource",
}
_LONGEST = {"reportingInstance": 128, "action": 128, "reason": 128, "message": 1024}


def event(item: Field, _: Context) -> Findings:
    has_time, namespace = item["eventTime"].is_set, item.resource.namespace
    about = _field(item, "involvedObject")["namespace"]
    if about:
        is_apart = not has_time and about.text != namespace
    else:
        is_apart = namespace not in (("default", "kube-system") if has_time else ("default",))
    if is_apart and namespace:  # Without one, that depends on where the Event is applied.
        path = "involvedObject.namespace"
        yield invalid(about, "does not match event.namespace", about.text, path)
    if not has_time:
        return
    for key in ("reportingComponent", "reportingInstance", "action", "reason"):
        if not _field(item, key):
            yield required(_field(item, key))
    if reporter := _field(item, "reportingComponent"):
        yield from unmet(reporter, names.qualified_name(reporter.text))
    for key, most in _LONGEST.items():
        if len(_field(item, key).text.encode(errors="replace")) > most:
            yield invalid(_field(item, key), f"can have at most {most} characters", "", key)


def newer_event(item: Field, context: Context) -> Findings:
    yield from event(item, context)
    series = item["series"]
    if series.is_set and not (context.old and context.old.at("series").value == series.value):
        if series["count"].number < 2:
            yield invalid(series["count"], "should be at least 2", "")
        if not series["lastObservedTime"].is_set:
            yield required(series["lastObservedTime"])
    if context.old:
        return
    if not item["eventTime"].is_set:
        yield required(item["eventTime"])
    if item["type"].text not in ("Normal", "Warning"):
        yield invalid(item["type"], f"has invalid value: {item['type'].text}", "")
    for key in ("firstTimestamp", "lastTimestamp", "count", "source"):
        field = _field(item, key)
        if any(field) if key == "source" else field:
            yield invalid(field, "needs to be unset", "", key)


def _field(item: Field, key: str) -> Field:
    return item[_NEWER_NAMES.get(key, key) if item.resource.group else key]


CHECKS = Checks(
    contextual={"core.v1.Event": event, "events.v1.Event": newer_event},
    constraints=[("Event EventSeries", "eventTime lastObservedTime", must.micro_time)],
    not_required={
        "Event": "eventTime involvedObject metadata",
        "EventSeries": "count lastObservedTime",
    },
)
