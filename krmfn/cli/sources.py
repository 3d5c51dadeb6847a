"""`krmfn fetch` and `krmfn push`."""

import os
from collections.abc import Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.core import cache, rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.repo.prefetch import Prefetch
from krmfn.report.model import Report
from krmfn.sources import address, resolver
from krmfn.sources.failure import SourceError


class FetchOptions(Output):
    paths: Sequence[str] = ()


class PushOptions(Output):
    dir: str = "."
    address: str = ""


def fetch(options: FetchOptions) -> int:
    done = Prefetch(options.paths or ["."], inputs.settings())
    pins = {str(source.asked): str(source.pinned) for source in done.fetched}
    sources = [{"source": asked, "pinned": pinned} for asked, pinned in pins.items()]
    data = {"cache": cache.directory(), "sources": sources}
    code = console.print_report(options, Report(done.findings, data, list(pins.values())))
    console.note(f"{pluralize(len(pins), 'source')} in {printable(cache.directory())}")
    return code


def push(options: PushOptions) -> int:
    folder = options.dir
    if not os.path.isdir(folder):
        raise UsageError(f"there is no folder {folder}")
    try:
        target = address.parse(options.address) if options.address.startswith("oci://") else None
        if not (target and target.version) or target.is_pinned or target.inner:
            raise UsageError("push needs an address with a tag: oci://HOST/NAME:TAG")
        pinned = resolver.publish(folder, target, inputs.settings())
    except SourceError as error:
        message = f"cannot push to {address.without_password(options.address)}: {error}"
        raise InputError(rules.SOURCE_UNAVAILABLE.found(message, None, error.fix)) from None
    data = {"pinned": str(pinned), "digest": pinned.version}
    return console.print_report(options, Report(data=data, lines=[str(pinned)]))
