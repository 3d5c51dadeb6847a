"""WebService: a short description of an app, to a Deployment, a Service and an Ingress."""

from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError
from krmfn.engine.validation import validate
from krmfn.functions import placement
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import pods
from krmfn.kube.resource import Field, Resource

# The defaults of the built-in LimitRange: eight such pods fit the built-in quota.
_RESOURCES = {
    "requests": {"cpu": "50m", "memory": "64Mi"},
    "limits": {"cpu": "250m", "memory": "128Mi"},
}
_NAME = "app.kubernetes.io/name"


def web_service(resource_list: ResourceList) -> ResourceList:
    config, spec = resource_list.spec.resource, resource_list.spec
    containers = [_container(entry.key, entry, spec) for entry in spec["containers"]]
    containers[:0] = [_container(config.name, spec, spec)] if spec["image"] else []
    if not containers:
        raise InputError(spec.breaks(rules.INVALID_CONFIG, "spec needs `image` or `containers`"))
    labels = {_NAME: config.name, **spec["labels"].mapping}
    selector = {_NAME: labels[_NAME]}  # Only this, so that the labels can change later.
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    replicas = spec["replicas"].number if spec["replicas"].is_set else 1
    parts = {
        ("apps/v1", "Deployment"): {
            "replicas": replicas,
            "selector": {"matchLabels": selector},
            "template": template,
        }
    }
    if ports := _service_ports(spec, containers):
        service = {"type": spec["service"]["type"].text, "selector": selector, "ports": ports}
        parts["v1", "Service"] = _filled(service)
    if spec["ingress"] and not ports:
        raise InputError(
            spec["ingress"].breaks(rules.INVALID_CONFIG, "an Ingress needs a port to lead to")
        )
    if spec["ingress"]:
        parts["networking.k8s.io/v1", "Ingress"] = _ingress(spec["ingress"], config.name, ports[0])

    metadata = _filled({"name": config.name, "namespace": config.namespace, "labels": labels})
    made = [
        Resource({}).edited(
            {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": body}, spec.cause()
        )
        for (version, kind), body in parts.items()
    ]
    findings = validate(made, resource_list.api)
    return resource_list.answer(placement.with_generated(resource_list, made), findings)


def _container(name: str, own: Field, spec: Field) -> Data:
    ports = own["ports"].value or [{"containerPort": own["port"].number}] * bool(own["port"])
    env = [{"name": key, "value": value} for key, value in own["env"].mapping.items()]
    probes = {}
    if tcp := [port for port in ports if port.get("protocol", "TCP") == "TCP"]:
        target, path = {"port": tcp[0]["containerPort"]}, own["healthPath"].text
        check = {"httpGet": {"path": path, **target}} if path else {"tcpSocket": target}
        probes = {"readinessProbe": check, "livenessProbe": {**check, "initialDelaySeconds": 30}}
    return _filled(
        {
            "name": name,
            "image": own["image"].text,
            "command": own["command"].value,
            "args": own["args"].value,
            "env": env or own["env"].value,
            "ports": ports,
            "resources": own["resources"].mapping or _RESOURCES,
            **probes,
            "securityContext": pods.RESTRICTED if spec["restricted"] else None,
        }
    )


def _service_ports(spec: Field, containers: list[Data]) -> list[Data]:
    """With none given, port 80 leads to the first container port."""
    offered = [port["containerPort"] for one in containers for port in one.get("ports", ())]
    ports = spec["service"]["ports"].value or [{"port": 80}] * bool(offered)
    return [
        ({"name": f"port-{port['port']}"} if len(ports) > 1 else {})
        | port
        | (
            {}
            if "targetPort" in port or port["port"] in offered or not offered
            else {"targetPort": offered[0]}
        )
        for port in ports
    ]


def _ingress(ingress: Field, service: str, port: Data) -> Data:
    host, secret = ingress["host"].text, ingress["tlsSecret"].text
    path = {
        "path": ingress["path"].text or "/",
        "pathType": "Prefix",
        "backend": {"service": {"name": service, "port": {"number": port["port"]}}},
    }
    return _filled(
        {
            "ingressClassName": ingress["className"].text,
            "tls": [{"hosts": [host], "secretName": secret}] * bool(secret),
            "rules": [{"host": host, "http": {"paths": [path]}}],
        }
    )


def _filled(fields: dict[str, Any]) -> Data:
    return {key: value for key, value in fields.items() if value}
