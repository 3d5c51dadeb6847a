"""`krmfn crds`, `manifests`, `controller` and `serve`."""

import gc
import logging
import os
import re
import signal
import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.cli import console, inputs
from krmfn.cli.options import ClusterOptions
from krmfn.core import limits
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.text import printable
from krmfn.krm import protocol
from krmfn.kube import names, stream
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.repo.mounted import PlatformConfig
from krmfn.scaffold import crds as definitions
from krmfn.scaffold import operator
from krmfn.tenancy import omissions
from krmfn.webhook import EXEMPT, configs
from krmfn.yaml import source


class CrdsOptions(NamedTuple):
    """The command has no flags."""


class ManifestsOptions(NamedTuple):
    image: str = ""
    namespace: str | None = None
    dir: str | None = None
    configs: Sequence[str] = ()
    trust: Sequence[str] = ()
    trust_kcl: bool | None = None
    ca_bundle: str | None = None


class ControllerOptions(NamedTuple):
    dir: str | None = None
    platform: str | None = None
    namespace: str | None = None
    workers: int = 4
    offline: bool = False
    cluster: ClusterOptions = ClusterOptions()


class ServeOptions(NamedTuple):
    tls_cert: str = ""
    tls_key: str = ""
    listen: str = "127.0.0.1:8443"
    configs: Sequence[str] = ()
    trust: Sequence[str] = ()
    trust_kcl: bool | None = None
    dir: str | None = None
    platform: str | None = None
    namespace: str | None = None
    offline: bool = False
    cluster: ClusterOptions = ClusterOptions()


def crds(options: CrdsOptions) -> int:
    return _print(definitions.definitions())


def manifests(options: ManifestsOptions) -> int:
    namespace = options.namespace or "krmfn-system"
    if problem := names.dns_label(namespace):
        raise UsageError(f'--namespace "{namespace}" {problem}')
    configs.load(options.configs)
    authority = source.from_file(options.ca_bundle).text if options.ca_bundle else None
    if authority is not None and (
        "BEGIN CERTIFICATE" not in authority or "PRIVATE KEY" in authority
    ):
        raise UsageError(f"{options.ca_bundle} must hold certificates in PEM, and no key")
    settings = operator.Settings(
        options.image,
        namespace,
        EXEMPT,
        options.dir,
        options.configs,
        options.trust,
        authority.encode() if authority else None,
        bool(options.trust_kcl),
    )
    objects = operator.manifests(settings)
    console.print_findings(omissions.in_whole_repo(PlatformConfig(options.dir).library))
    return _print(objects)


def controller(options: ControllerOptions) -> int:
    stop, config, client = _start_service(), _load_platform(options), _connect(options.cluster)
    from krmfn.controller import loop

    loop.run(client, config, options.namespace or client.namespace, options.workers or 1, stop)
    return 0


def serve(options: ServeOptions) -> int:
    if not (address := re.fullmatch(r"\[?(.*?)\]?:([0-9]{1,5})", options.listen)):
        raise UsageError(f'--listen "{options.listen}" is not like 127.0.0.1:8443 or :8443')
    # The API server waits ten seconds for an answer.
    os.environ.setdefault(limits.KCL_TIME.variable, "3")
    os.environ.setdefault(limits.FETCH_TIME.variable, "5")
    stop, config, functions = (
        _start_service(),
        _load_platform(options),
        configs.load(options.configs),
    )
    client = _connect(options.cluster)
    from krmfn.webhook.admission import Admission
    from krmfn.webhook.server import Certificate, Server

    certificate = Certificate(options.tls_cert, options.tls_key)
    namespace, trusts_kcl = options.namespace or client.namespace, options.trust_kcl
    admission = Admission(
        client, config, functions, namespace, options.trust, trusts_kcl=trusts_kcl
    )
    gc.freeze()  # Or each full collection would walk the imports, and stall a request.
    Server((address[1], int(address[2])), certificate, admission).run(stop)
    return 0


def _print(objects: Iterable[Data]) -> int:
    console.write(stream.write(map(Resource, objects)))
    return 0


def _load_platform(options: ControllerOptions | ServeOptions) -> PlatformConfig:
    config = PlatformConfig(options.dir or protocol.mount(), options.platform)
    console.print_findings(config.warnings)
    return config


def _connect(options: ClusterOptions) -> Client:
    client = inputs.cluster(options)
    logging.getLogger("krmfn").info("using %s", client.description)
    return client


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _start_service() -> threading.Event:
    """Sets up logging, and returns the event that SIGTERM and Ctrl-C set."""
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
