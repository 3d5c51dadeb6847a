"""A review for a terminal or a log."""

from collections.abc import Iterator, Sequence

from krmfn.core.words import pluralize
from krmfn.report import text
from krmfn.report.model import ReviewDetails
from krmfn.report.review import model
from krmfn.report.review.model import Change, FieldChange, Note, Outline, Problem, UnitChanges
from krmfn.report.review.view import Span, View

_PROBLEMS = 10
_LINES_OF_CHANGES = 20
_ROWS = 8  # Of a unit, of an object's fields, and of the effects.
_SCREEN = 50  # Lines. Diffs are shown if the report still fits on one with them.
_MARKS = {"error": ("✗ ", "error"), "warning": ("! ", "warning")}
_NO_MARK = ("- ", "removed")


def render(review: ReviewDetails, view: View) -> str:
    outline, verdict = review.outline, review.verdict
    lines = [view.line((verdict.upper(), verdict), (f": {outline.summary}", "bold"))]
    if outline.counts:
        lines.append(view.line(("Plan: ", "bold"), (outline.counts, ""), indent=6))
    shown, rest = model.split(outline.problems, view.most(_PROBLEMS))
    for problem in shown:
        lines += ("", *_problem(problem, view))
    if rest:  # Nothing else takes their room.
        return text.joined([*lines, "", _more(model.count_more(rest), view, style="bold")])
    if outline.is_one_change:
        lines += _only_change(outline.changes[0], view)
    else:
        lines += (*_changes(outline.changes, view), *_effects(outline.effects, view))
    return text.joined([*lines, *_ending(outline, view, len(lines))])


def _more(what: str, view: View, indent: int = 0, style: str = "dim") -> str:
    hint = f"; {model.SEE_ALL} shows all"
    return view.line((f"{' ' * indent}… and {what}", style), (hint, "dim"), indent=indent + 2)


def _problem(problem: Problem, view: View) -> Iterator[str]:
    def row(label: str, *spans: Span) -> str:
        return view.line((f"  {label:<7}", "dim"), *spans, indent=9)

    rule = f" [{problem.rule}]" if problem.rule else ""
    mark = _MARKS.get(problem.severity or "", _NO_MARK)
    yield view.line(mark, (problem.title, "bold"), (rule, "dim"))
    for label, content, names, fields in problem.details:
        words = " ".join(filter(None, (content, view.names(names))))
        yield row(label, (words, ""), *_fields(fields, view))
    if problem.places or problem.where:
        gap = " · " if problem.places and problem.where else ""
        yield row("at", (view.names(problem.places), ""), (gap + problem.where, "dim"))
    if problem.fix:
        yield row("fix", (problem.fix, ""))


def _only_change(unit: UnitChanges, view: View) -> Iterator[str]:
    change = unit.changes[0]._replace(reason=unit.reason)
    if change.is_new or (view.is_full and len(unit.units) > model.NAMED_UNITS):
        return _unit(unit, view)
    return _change(change, view, (f"{unit.title}  ", "bold"))


def _changes(units: Sequence[UnitChanges], view: View) -> Iterator[str]:
    room = view.most(_LINES_OF_CHANGES)
    if units:
        yield ""
    for index, unit in enumerate(units):
        if room <= 0:
            yield _more(pluralize(sum(len(one.units) for one in units[index:]), "more unit"), view)
            return
        lines = list(_unit(unit, view))
        room -= len(lines)
        yield from lines


def _unit(unit: UnitChanges, view: View) -> Iterator[str]:
    yield view.line((unit.title, "bold"), _reason(unit.reason), indent=4)
    if view.is_full and len(unit.units) > model.NAMED_UNITS:
        yield view.line((f"  units: {', '.join(unit.units)}", "dim"), indent=4)
    for change in unit.changes[: view.most(_ROWS)]:
        yield from _change(change, view, ("  ", ""))
    if more := len(unit.changes[view.most(_ROWS) :]):
        yield _more(pluralize(more, "more change"), view, 2)


def _change(change: Change, view: View, start: Span) -> Iterator[str]:
    """Fields that do not fit beside their object get a line each."""
    sign = ("+ ", "added") if change.is_new else ("~ ", "changed")
    head, reason = (start, sign, (view.names(change.objects), "")), _reason(change.reason)
    beside = (*head, ("  " if change.fields else "", ""), *_fields(change.fields, view), reason)
    if not change.fields or (len(change.fields) <= 2 and view.fits(*beside)):
        yield view.line(*beside, indent=4)
        return
    yield view.line(*head, reason, indent=4)
    for field in change.fields[: view.most(_ROWS)]:
        yield view.line(("    ", ""), *_fields([field], view), indent=6)
    if more := len(change.fields[view.most(_ROWS) :]):
        yield _more(pluralize(more, "more field"), view, 4)


def _reason(reason: str) -> Span:
    return f"  ({reason})" if reason else "", "dim"


def _fields(fields: Sequence[FieldChange], view: View) -> Iterator[Span]:
    for index, field in enumerate(fields[: view.most(model.FEW_FIELDS)]):
        yield f"{', ' if index else ''}{field.name}", ""
        if field.is_long:
            yield field.describe(), ""
        else:
            yield from ((":", ""), _value(field.old, "removed"), (" →", ""))
            yield _value(field.new, "added")
    if more := len(fields[view.most(model.FEW_FIELDS) :]):
        yield f" and {more} more", ""


def _value(value: str, style: str) -> Span:
    return (f" {value}", style) if value else (f" {model.NONE}", "dim")


def _effects(effects: Sequence[Note], view: View) -> Iterator[str]:
    if effects:
        yield ""
    yield from (_note(effect, view, "") for effect in effects[: view.most(_ROWS)])
    if more := len(effects[view.most(_ROWS) :]):
        yield _more(pluralize(more, "more effect"), view)


def _note(note: Note, view: View, style: str) -> str:
    place = f"{note.place}: " if note.place else ""
    rule = f" [{note.rule}]" if note.rule else ""
    fix = f"; fix: {note.fix}" if note.fix and view.is_full else ""
    label = (f"{note.label:<8} ", "dim")
    return view.line(label, (f"{place}{note.text}{rule}{fix}", style), indent=9)


def _ending(outline: Outline, view: View, used: int) -> Iterator[str]:
    """The diffs and the notes, or one line that says how to see them."""
    diffs = [*outline.diffs, *outline.removals]
    wanted = diffs if view.is_full else outline.diffs
    room = view.most(_SCREEN) - used
    # Each object takes a line at least, so the text of too many is never made.
    has_too_many = sum(diff.objects for diff in wanted) > room
    if has_too_many or sum(diff.text.count("\n") + 3 for diff in wanted) > room:
        wanted = []
    lines = [line for diff in wanted for line in text.diff_lines(diff, view.colour)]
    has_notes = len(outline.notes) <= view.most(1)
    last = [_note(note, view, "dim") for note in outline.notes] if has_notes else []
    folded = [] if has_notes else [model.count_notes(outline.notes)]
    if number := len(diffs) - len(wanted):
        folded.append(pluralize(number, "diff"))
    if folded:
        last.append(view.line((f"folded   {', '.join(folded)}; {model.SEE_ALL} shows all", "dim")))
    yield from lines
    if last and used + len(lines) > 3:
        yield ""
    yield from last
