"""`krmfn fetch` and `krmfn push`."""

import os

from krmfn.cli import report
from krmfn.cli.options import Options
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.words import counted
from krmfn.repo.prefetch import Prefetch
from krmfn.sources import address, cache, resolver
from krmfn.sources.failure import SourceError


def fetch(options: Options) -> int:
    done = Prefetch(options.paths or ["."])
    pins = {str(one.asked): str(one.pinned) for one in done.fetched}
    data = {
        "cache": cache.home(),
        "sources": [{"source": asked, "pinned": pinned} for asked, pinned in pins.items()],
    }
    code = report.conclude(options, done.findings, data, map(report.printable, pins.values()))
    report.note(f"{counted(len(pins), 'source')} in {report.printable(cache.home())}")
    return code


def push(options: Options) -> int:
    folder = options.dir or "."
    if not os.path.isdir(folder):
        raise UsageError(f"there is no folder {folder}")
    try:
        target = address.parse(options.address) if options.address.startswith("oci://") else None
        if not (target and target.version) or target.is_pinned or target.inner:
            raise UsageError("push needs an address with a tag: oci://HOST/NAME:TAG")
        pinned = resolver.publish(folder, target)
    except SourceError as error:
        message = f"cannot push to {address.without_password(options.address)}: {error}"
        raise InputError(rules.SOURCE_UNAVAILABLE.found(message, None, error.fix)) from None
    data = {"pinned": str(pinned), "digest": pinned.version}
    return report.conclude(options, [], data, [str(pinned)])
