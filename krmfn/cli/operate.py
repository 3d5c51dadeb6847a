"""`krmfn crds`, `manifests`, `controller` and `serve`."""

import gc
import logging
import os
import re
import signal
import threading
from collections.abc import Iterable

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.core import limits
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.krm import protocol
from krmfn.kube import names, stream
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.repo.platform_config import PlatformConfig
from krmfn.scaffold import crds as definitions
from krmfn.scaffold import operator
from krmfn.tenancy import omissions
from krmfn.webhook import EXEMPT, configs
from krmfn.yaml import source


def crds(_: Options) -> int:
    return _print(definitions.definitions())


def manifests(options: Options) -> int:
    namespace = options.namespace or "krmfn-system"
    if fault := names.dns_label(namespace):
        raise UsageError(f'--namespace "{namespace}" {fault}')
    configs.load(options.configs)
    authority = source.from_file(options.ca_bundle).text if options.ca_bundle else None
    if authority is not None and (
        "BEGIN CERTIFICATE" not in authority or "PRIVATE KEY" in authority
    ):
        raise UsageError(f"{options.ca_bundle} must hold certificates in PEM, and no key")
    settings = operator.Settings(
        options.image or "",
        namespace,
        EXEMPT,
        options.dir,
        options.configs,
        options.trust,
        authority.encode() if authority else None,
        bool(options.trust_kcl),
    )
    objects = operator.manifests(settings)
    report.tell(omissions.in_whole_repo(PlatformConfig(options.dir).library))
    return _print(objects)


def controller(options: Options) -> int:
    stop, mounted, client = _as_a_service(), _mounted(options), _cluster(options)
    from krmfn.controller import loop

    loop.run(client, mounted, options.namespace or client.namespace, options.workers or 1, stop)
    return 0


def serve(options: Options) -> int:
    if not (address := re.fullmatch(r"\[?(.*?)\]?:([0-9]{1,5})", options.listen)):
        raise UsageError(f'--listen "{options.listen}" is not like 127.0.0.1:8443 or :8443')
    # The API server waits ten seconds for an answer.
    os.environ.setdefault(limits.KCL_TIME.variable, "3")
    os.environ.setdefault(limits.FETCH_TIME.variable, "5")
    stop, mounted, functions = _as_a_service(), _mounted(options), configs.load(options.configs)
    client = _cluster(options)
    from krmfn.webhook.admission import Admission
    from krmfn.webhook.server import Certificate, Server

    certificate = Certificate(options.tls_cert, options.tls_key)
    namespace, trusts_kcl = options.namespace or client.namespace, options.trust_kcl
    admission = Admission(
        client, mounted, functions, namespace, options.trust, trusts_kcl=trusts_kcl
    )
    gc.freeze()  # Or each full collection would walk the imports, and stall a request.
    Server((address[1], int(address[2])), certificate, admission).run(stop)
    return 0


def _print(objects: Iterable[Data]) -> int:
    report.out(stream.write(map(Resource, objects)))
    return 0


def _mounted(options: Options) -> PlatformConfig:
    mounted = PlatformConfig(options.dir or protocol.mount(), options.platform)
    report.tell(mounted.warnings)
    return mounted


def _cluster(options: Options) -> Client:
    client = inputs.cluster(options)
    logging.getLogger("krmfn").info("using %s", client.description)
    return client


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return report.printable(super().format(record))


def _as_a_service() -> threading.Event:
    """Gives the event that SIGTERM and Ctrl-C set."""
    gc.enable()
    os.environ.setdefault(limits.RETRY_TIME.variable, "3")  # A long wait holds up all others.
    handler, log = logging.StreamHandler(), logging.getLogger("krmfn")
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # On a thread, because the signal may come while this one holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop
