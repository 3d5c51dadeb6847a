"""`krmfn crds`, `manifests`, `controller` and `serve`."""

import gc
import logging
import re
import signal
import threading
from collections.abc import Sequence

from krmfn.cli import clusters, console, inputs
from krmfn.cli.destination import Destination, DestinationOptions
from krmfn.cli.options import Options, Output
from krmfn.core import progress
from krmfn.core.errors import UsageError
from krmfn.core.settings import Settings
from krmfn.core.text import printable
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

_SERVICE = Settings(retry_seconds=3)  # A long wait would hold up all other work.
_WEBHOOK = _SERVICE._replace(kcl_seconds=3, fetch_seconds=5)  # The API server waits ten seconds.


class WebhookOptions(Options):
    configs: Sequence[str] = ()
    trust: Sequence[str] = ()
    trust_kcl: bool = False


class ManifestsOptions(WebhookOptions, Output):
    format: str = "yaml"
    image: str = ""
    namespace: str | None = None
    dir: str | None = None
    ca_bundle: str | None = None
    cluster: str | None = None


class ServiceOptions(DestinationOptions):
    dir: str | None = None
    platform: str | None = None
    namespace: str | None = None
    offline: bool = False


class ControllerOptions(ServiceOptions):
    workers: int = 4


class ServeOptions(ServiceOptions, WebhookOptions):
    tls_cert: str = ""
    tls_key: str = ""
    listen: str = "127.0.0.1:8443"


def crds(options: Options) -> int:
    console.write(stream.write(map(Resource, definitions.definitions())))
    return 0


def manifests(options: ManifestsOptions) -> int:
    namespace = options.namespace or "krmfn-system"
    if problem := names.dns_label(namespace):
        raise UsageError(f'--namespace "{namespace}" {problem}')
    settings = inputs.settings()
    configs.load(options.configs, settings)
    pem = source.from_file(options.ca_bundle).text if options.ca_bundle else ""
    if options.ca_bundle and ("BEGIN CERTIFICATE" not in pem or "PRIVATE KEY" in pem):
        raise UsageError(f"{options.ca_bundle} must hold certificates in PEM, and no key")
    ca = pem.encode() or None
    installation = operator.Installation(
        options.image, namespace, EXEMPT, options.configs, options.trust, ca, options.trust_kcl
    )
    config = PlatformConfig(options.dir, settings).on(clusters.name_of(options.cluster))
    objects = operator.manifests(installation, config)
    warnings = omissions.in_whole_repo(config.repo) if options.dir else []
    return console.print_objects(options, warnings, list(map(Resource, objects)))


def controller(options: ControllerOptions) -> int:
    settings = _SERVICE._replace(offline=options.offline).with_environment()
    stop, config = _start_service(), _load_platform(options, settings)
    client, config = _connect(options, settings, config)
    from krmfn.controller import loop

    loop.run(client, config, options.namespace or client.namespace, options.workers or 1, stop)
    return 0


def serve(options: ServeOptions) -> int:
    if not (address := re.fullmatch(r"\[?(.*?)\]?:([0-9]{1,5})", options.listen)):
        raise UsageError(f'--listen "{options.listen}" is not like 127.0.0.1:8443 or :8443')
    settings = _WEBHOOK._replace(offline=options.offline, trusts_kcl=options.trust_kcl)
    settings = settings.with_environment()
    stop, config = _start_service(), _load_platform(options, settings)
    functions = configs.load(options.configs, settings)
    client, config = _connect(options, settings, config)
    from krmfn.webhook.admission import Admission
    from krmfn.webhook.server import Certificate, Server

    certificate = Certificate(options.tls_cert, options.tls_key)
    namespace = options.namespace or client.namespace
    admission = Admission(client, config, functions, namespace, options.trust)
    gc.freeze()  # Or each full collection would walk the imports, and stall a request.
    Server((address[1], int(address[2])), certificate, admission).run(stop)
    return 0


def _load_platform(options: ServiceOptions, settings: Settings) -> PlatformConfig:
    config = PlatformConfig(options.dir or protocol.mount(), settings, options.platform)
    console.print_findings(config.warnings)
    return config


def _connect(
    options: ServiceOptions, settings: Settings, config: PlatformConfig
) -> tuple[Client, PlatformConfig]:
    """Also returns the config for that cluster."""
    destination = Destination(options, settings.retry_seconds)
    config = config.on(destination.choose(config.platform))
    logging.getLogger("krmfn").info("using %s", destination.description)
    return destination.client, config


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _start_service() -> threading.Event:
    """Sets up logging, and returns the event that SIGTERM and Ctrl-C set."""
    gc.enable()
    progress.stop()
    handler, log = logging.StreamHandler(), logging.getLogger("krmfn")
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # On a thread, because the signal may come while this one holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop
