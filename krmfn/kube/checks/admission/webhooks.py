"""Checks a ValidatingWebhookConfiguration or a MutatingWebhookConfiguration."""

import re

from krmfn.kube import names
from krmfn.kube.cel.admission import Scope
from krmfn.kube.cel.libraries.urls import explain_url
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.admission.expressions import match_conditions, texts_of
from krmfn.kube.checks.admission.match_rules import PREFIX, choice, repeats
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, duplicates, invalid, required, unmet
from krmfn.kube.resource import Field

_TYPES = ("Validating", "Mutating")
_REVIEW_VERSIONS = ("v1", "v1beta1")
_SIDE_EFFECTS = ("None", "NoneOnDryRun")
_URL = (
    r"(?s)(?:(?P<scheme>[a-zA-Z][-+.a-zA-Z0-9]*):)?(?://(?:(?P<user>[^/?#]*)@)?(?P<host>[^/?#]*))?"
    r"[^?#]*(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?"
)
_URL_FORM = "; desired format: https://host[/path]"


def _configuration(configuration: Field, context: Context) -> Findings:
    webhooks, scope = configuration["webhooks"], Scope(context.api.minor)
    old = context.old.at("webhooks") if context.old else ()
    stored = {text for webhook in old for text in texts_of(webhook["matchConditions"])}
    for webhook in webhooks:
        yield from _webhook(webhook)
        yield from match_conditions(webhook["matchConditions"], scope, stored)
    yield from duplicates(webhook["name"] for webhook in webhooks)


def _webhook(webhook: Field) -> Findings:
    name, timeout = webhook["name"], webhook["timeoutSeconds"]
    if not name:
        yield required(name)
    elif problem := names.dns_subdomain(name.text):
        yield invalid(name, ",".join(problem.causes))
    elif name.text.count(".") < 2:
        yield invalid(name, "should be a domain with at least three segments separated by dots")
    yield from choice(webhook["failurePolicy"], "Fail", "Ignore")
    yield from choice(webhook["matchPolicy"], "Equivalent", "Exact")
    yield from choice(webhook["reinvocationPolicy"], "IfNeeded", "Never")
    yield from choice(webhook["sideEffects"], *_SIDE_EFFECTS)
    if not webhook["sideEffects"].is_set:
        yield required(webhook["sideEffects"], f"must specify one of {', '.join(_SIDE_EFFECTS)}")
    if not 1 <= timeout.number_or(10) <= 30:
        yield invalid(timeout, "the timeout value must be between 1 and 30 seconds")
    yield from client_config(webhook["clientConfig"])
    yield from review_versions(webhook["admissionReviewVersions"])


def review_versions(versions: Field) -> Findings:
    known = ", ".join(_REVIEW_VERSIONS)
    if not versions:
        yield required(versions, f"must specify one of {known}")
    elif set(versions.texts).isdisjoint(_REVIEW_VERSIONS):
        yield invalid(versions, f"must include at least one of {known}", versions.texts)
    repeated = {version.path for version in repeats(versions)}
    for version in versions:
        problem = "duplicate version" if version.path in repeated else None
        yield from unmet(version, problem or names.dns_1035_label(version.text), version.text)


def client_config(config: Field) -> Findings:
    """Checks how the server is to reach a webhook."""
    url, service = config["url"], config["service"]
    if url.is_set == service.is_set:
        yield required(config, "exactly one of url or service is required")
    else:
        yield from _url(url) if url.is_set else _service(service)


def _url(url: Field) -> Findings:
    parts = re.fullmatch(_URL, url.text)
    assert parts  # Each part is optional.
    scheme = (parts["scheme"] or "").lower()
    if error := explain_url(url.text, is_request=False):
        yield required(url, f"url must be a valid URL: {error}{_URL_FORM}")
        return
    if scheme != "https":
        yield invalid(url, f"'https' is the only allowed URL scheme{_URL_FORM}", scheme)
    if not parts["host"]:
        yield invalid(url, f"host must be specified{_URL_FORM}", "")
    if parts["user"] is not None:
        user = parts["user"].partition(":")[0]  # The server would also print the password.
        yield invalid(url, "user information is not permitted in the URL", user)
    if parts["fragment"]:
        yield invalid(url, "fragments are not permitted in the URL", parts["fragment"])
    if parts["query"]:
        yield invalid(url, "query parameters are not permitted in the URL", parts["query"])


def _service(service: Field) -> Findings:
    # The server names the other of these two when one is missing, which would mislead.
    yield from (required(service[key]) for key in ("name", "namespace") if not service[key])
    if error := must.port_number(service["port"].number_or(443)):
        yield invalid(service["port"], f"port is not valid: {error}")
    path = service["path"]
    if path.text in ("", "/"):
        return
    if not path.text.startswith("/"):
        yield invalid(path, "must start with a '/'")
    for index, segment in enumerate(path.text[1:].removesuffix("/").split("/")):
        if not segment:
            yield invalid(path, f"segment[{index}] may not be empty")
        elif problem := names.dns_subdomain(segment):
            yield from (invalid(path, f"segment[{index}]: {cause}") for cause in problem.causes)


CHECKS = Checks(
    contextual={f"{PREFIX}{name}WebhookConfiguration": _configuration for name in _TYPES},
    by_hand=(*(f"{name}Webhook" for name in _TYPES), "ServiceReference"),
)
