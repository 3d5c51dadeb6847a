"""WebService: generates a Deployment, a Service and an Ingress from a short description."""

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
    deployment = {"replicas": replicas, "selector": {"matchLabels": selector}, "template": template}
    parts = {("apps/v1", "Deployment"): deployment}
    if ports := _service_ports(spec, containers):
        service = {"type": spec["service"]["type"].text, "selector": selector, "ports": ports}
        parts["v1", "Service"] = _without_empty(service)
    if ingress := spec["ingress"]:
        if not ports:
            message = "an Ingress needs a port to route to"
            raise InputError(ingress.breaks(rules.INVALID_CONFIG, message))
        parts["networking.k8s.io/v1", "Ingress"] = _ingress(ingress, config.name, ports[0])

    fields = {"name": config.name, "namespace": config.namespace, "labels": labels}
    metadata = _without_empty(fields)
    generated = []
    for (version, kind), body in parts.items():
        data = {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": body}
        generated.append(Resource({}).edited(data, spec.cause()))
    findings = validate(generated, resource_list.api)
    return resource_list.answer(placement.with_generated(resource_list, generated), findings)


def _container(name: str, fields: Field, spec: Field) -> Data:
    default_ports = [{"containerPort": fields["port"].number}] if fields["port"] else []
    ports = fields["ports"].value or default_ports
    env = [{"name": key, "value": value} for key, value in fields["env"].mapping.items()]
    probes = {}
    if tcp := [port for port in ports if port.get("protocol", "TCP") == "TCP"]:
        target, path = {"port": tcp[0]["containerPort"]}, fields["healthPath"].text
        check = {"httpGet": {"path": path, **target}} if path else {"tcpSocket": target}
        probes = {"readinessProbe": check, "livenessProbe": {**check, "initialDelaySeconds": 30}}
    container = {
        "name": name,
        "image": fields["image"].text,
        "command": fields["command"].value,
        "args": fields["args"].value,
        "env": env or fields["env"].value,
        "ports": ports,
        "resources": fields["resources"].mapping or _RESOURCES,
        **probes,
        "securityContext": pods.RESTRICTED if spec["restricted"] else None,
    }
    return _without_empty(container)


def _service_ports(spec: Field, containers: list[Data]) -> list[Data]:
    """By default, port 80 routes to the first container port."""
    exposed = [port["containerPort"] for item in containers for port in item.get("ports", ())]
    ports = spec["service"]["ports"].value or ([{"port": 80}] if exposed else [])
    result = []
    for port in ports:
        entry = {"name": f"port-{port['port']}", **port} if len(ports) > 1 else dict(port)
        if exposed and port["port"] not in exposed:
            entry.setdefault("targetPort", exposed[0])
        result.append(entry)
    return result


def _ingress(ingress: Field, service: str, port: Data) -> Data:
    host, secret = ingress["host"].text, ingress["tlsSecret"].text
    backend = {"service": {"name": service, "port": {"number": port["port"]}}}
    path = {"path": ingress["path"].text or "/", "pathType": "Prefix", "backend": backend}
    spec = {
        "ingressClassName": ingress["className"].text,
        "tls": [{"hosts": [host], "secretName": secret}] if secret else [],
        "rules": [{"host": host, "http": {"paths": [path]}}],
    }
    return _without_empty(spec)


def _without_empty(fields: Data) -> Data:
    return {key: value for key, value in fields.items() if value}
