"""Checks a pod's ports on the host, and its DNS settings."""

import re

from krmfn.kube import names, pods
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import Findings, duplicate, invalid, required, unmet
from krmfn.kube.resource import Field

_SEARCH_LABEL = "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?"


def host_ports(pod: Field, all_containers: list[Field]) -> Findings:
    """Init containers run one at a time, so each may take the same port."""
    on_host = pod.value.get("hostNetwork")
    in_app_containers: set[str] = set()
    for container in all_containers:
        if not (on_host or _has_host_port(container)):
            continue
        is_app = container.path[-2] == "containers"
        taken = in_app_containers if is_app else set()
        for port in container["ports"]:
            if not (on_host or "hostPort" in port.mapping):
                continue
            number, container_port = port["hostPort"].number, port["containerPort"].number
            if on_host and is_app and number not in (0, container_port):
                detail = "must match `containerPort` when `hostNetwork` is true"
                yield invalid(port["hostPort"], detail)
            if on_host and pods.is_of_pod(pod):
                number = number or container_port
            key = f"{port['protocol'].text or 'TCP'}/{port['hostIP'].text}/{number}"
            if number and key in taken:
                yield duplicate(port["hostPort"], key)
            taken.add(key)


def _has_host_port(container: Field) -> bool:
    return any(port and "hostPort" in port for port in container.mapping.get("ports") or ())


def dns(pod: Field, context: Context) -> Findings:
    config = pod["dnsConfig"]
    servers, searches = config["nameservers"], config["searches"]
    if pod["dnsPolicy"].text == "None" and not config.is_set:
        yield required(config, "must provide `dnsConfig` when `dnsPolicy` is None")
    elif pod["dnsPolicy"].text == "None" and not servers:
        yield required(servers, "must provide at least one DNS nameserver when `dnsPolicy` is None")
    if len(servers.texts) > 3:
        yield invalid(servers, "must not have more than 3 nameservers")
    if len(searches.texts) > 32:
        yield invalid(searches, "must not have more than 32 search paths")
    if len(" ".join(searches.texts)) > 2048:
        detail = "must not have more than 2048 characters (including spaces) in the search list"
        yield invalid(searches, detail)
    for search in searches:
        yield from _search(search, context)
    for option in config["options"]:
        if not option["name"]:
            yield required(option, "must not be empty")


def _search(search: Field, context: Context) -> Findings:
    """Newer servers also take the root domain, and underscores."""
    domain = search.text.removesuffix(".")
    if not (problem := names.dns_subdomain(domain)):
        return
    stored = context.old.at(*search.path[:-1]).texts if context.old else ()
    was_relaxed = any(text == "." or "_" in text for text in stored)
    if not (was_relaxed or context.api.has("RelaxedDNSSearchValidation")):
        yield from unmet(search, problem, domain)
    elif search.text != "." and not _is_domain(domain):
        for cause in problem.causes:
            yield invalid(search, cause.replace("'-' or", "'_', '-' or"), domain)


def _is_domain(text: str) -> bool:
    return len(text) <= 253 and all(re.fullmatch(_SEARCH_LABEL, part) for part in text.split("."))
