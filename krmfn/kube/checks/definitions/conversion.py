"""Checks how a definition converts between its versions."""

import re
from base64 import b64decode
from contextlib import suppress

from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import OMITTED, Findings, forbidden, invalid, required, unsupported
from krmfn.kube.resource import Field

_STRATEGIES = ("None", "Webhook")
# The server's messages have the names from before apiextensions.k8s.io/v1.
_OLD_NAMES = {
    "spec.conversion.webhook.clientConfig": "spec.conversion.webhookClientConfig",
    "spec.conversion.webhook.conversionReviewVersions": "spec.conversion.conversionReviewVersions",
}
_PEM = rb"(?m)^-----BEGIN CERTIFICATE-----\s*$([^-:]*)-----END CERTIFICATE-----"


def check(conversion: Field, context: Context) -> Findings:
    for finding in _conversion(conversion, context) if conversion.is_set else ():
        message = finding.message
        for name, old_name in _OLD_NAMES.items():
            message = message.replace(name, old_name, 1)
        yield finding._replace(message=message)


def _conversion(conversion: Field, context: Context) -> Findings:
    strategy, webhook = conversion["strategy"], conversion["webhook"]
    config, versions = webhook["clientConfig"], webhook["conversionReviewVersions"]
    if strategy.text not in _STRATEGIES:
        yield unsupported(strategy, _STRATEGIES) if strategy else required(strategy)
    if strategy.text != "Webhook":
        for field in [config] * config.is_set + [versions] * bool(versions):
            yield forbidden(field, "should not be set when strategy is not set to Webhook")
        return
    from krmfn.kube.checks.admission.webhooks import client_config, review_versions

    if config.is_set:
        yield from client_config(config)
        yield from _certificates(config["caBundle"], context)
    else:
        yield required(config, "required when strategy is set to Webhook")
    yield from review_versions(versions) if versions else [required(versions)]


def _certificates(bundle: Field, context: Context) -> Findings:
    """A new definition may have a placeholder, and an update may keep one."""
    old = context.old if context.api.minor >= 31 else None
    if old and _is_unusable(bundle) and not _is_unusable(old.at(*bundle.path)):
        detail = "unable to load root certificates: unable to parse bytes as PEM block"
        yield invalid(bundle, detail, OMITTED)


def _is_unusable(bundle: Field) -> bool:
    import ssl

    with suppress(ValueError):
        for block in re.findall(_PEM, b64decode(bundle.text)):
            with suppress(ssl.SSLError, ValueError):
                ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(
                    cadata=b64decode(block)
                )
                return False
    return bool(bundle)
