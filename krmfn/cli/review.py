"""`krmfn review`."""

from collections.abc import Sequence

from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import LiveOptions, ModelOptions, ReportOptions
from krmfn.core.errors import InputError, UsageError
from krmfn.report.model import Report
from krmfn.review.merge import Request, review
from krmfn.review.presentation import as_report


class ReviewOptions(ReportOptions, LiveOptions, ModelOptions):
    format: str = "terminal"
    dir: str = "."
    base: str = ""
    allow_delete: Sequence[str] = ()
    fetch: bool = False
    no_cache: bool = False
    comment: bool = False
    summary: bool = False


def run(options: ReviewOptions) -> int:
    if options.comment or options.summary:
        report = _in_a_job(options)
    else:
        console.write_report(options, report := _review(options))
        _log_problems(options, report)
    return int(report.verdict == "reject" or (options.strict and report.verdict != "accept"))


def _in_a_job(options: ReviewOptions) -> Report:
    from krmfn.cli.job import Job

    job = Job(options.dir, options.cluster or "", comments=options.comment)
    try:
        console.write_report(options, report := job.hide_tokens(_review(options)))
    except Exception as error:
        job.publish_failure(error)
        if isinstance(error, UsageError):
            raise UsageError(job.hide_tokens(str(error))) from None
        if isinstance(error, InputError):
            raise InputError(*job.hide_tokens(error.findings)) from None
        raise
    if job.publish(report):
        _log_problems(options, report)
    elif not console.is_text(options):
        from krmfn.report import text

        # GitLab has no summary, and an older Gitea shows none, so the log must have the report.
        console.note(text.render(report, False).rstrip())
    return report


def _review(options: ReviewOptions) -> Report:
    client = inputs.connect_if_live(options)
    cluster = clusters.given(options, (), client)
    settings = (inputs.settings_to_fetch if options.fetch else inputs.settings)(
        offline=options.offline
    )
    uses_cache = not options.no_cache
    request = Request(options.dir, options.base, options.allow_delete, options.fetch, uses_cache)
    outcome = review(request, cluster, settings, console.progress_bar())
    if client:
        from krmfn.review.live import with_live_effects

        outcome = with_live_effects(outcome, client)
    is_for_people = options.format in ("terminal", "text", "markdown")
    return as_report(outcome, has_outline=is_for_people or options.comment or options.summary)


def _log_problems(options: ReviewOptions, report: Report) -> None:
    if not console.is_text(options):
        problems = [finding for finding in report.findings if finding.severity != "info"]
        console.print_findings(problems)
