"""Random NetworkPolicies, from so few labels and ports that their rules often meet."""

NAMESPACES = ("a", "b", "c", "d", "e", "f")
_BLOCKS = (
    {"cidr": "10.0.0.0/8"},
    {"cidr": "10.0.0.0/8", "except": ["10.1.0.0/16"]},
    {"cidr": "10.1.2.0/24"},
    {"cidr": "0.0.0.0/0"},
    {"cidr": "fd00::/8"},
)
_PORTS = (
    {"port": 80},
    {"port": 81},
    {"port": 80, "endPort": 90},
    {"port": 53, "protocol": "UDP"},
    {"port": "http"},
    {"port": "admin"},
    {"protocol": "UDP"},
)
_POD_LABELS = {"app": ("x", "y", "z"), "tier": ("web", "db")}
_NAMESPACE_LABELS = {"kubernetes.io/metadata.name": NAMESPACES, "team": ("red", "blue")}


def some_selector(chance, labels=_POD_LABELS):
    terms = []
    for _ in range(chance.choice([0, 0, 1, 1, 1, 2])):
        key = chance.choice(list(labels))
        operator = chance.choice(["In", "In", "In", "NotIn", "Exists", "DoesNotExist"])
        values = chance.sample(labels[key], chance.choice([1, 1, 2]))
        terms.append(
            {"key": key, "operator": operator} | ({"values": values} if "In" in operator else {})
        )
    return {"matchExpressions": terms} if terms else {}


def _some_rules(chance, side):
    def peer():
        pods = {"podSelector": some_selector(chance)}
        namespaces = {"namespaceSelector": some_selector(chance, _NAMESPACE_LABELS)}
        block = {"ipBlock": chance.choice(_BLOCKS)}
        return chance.choice([pods, namespaces, pods | namespaces, block])

    return [
        {
            side: [peer() for _ in range(chance.choice([0, 1, 1, 1, 2]))],
            "ports": chance.sample(_PORTS, chance.randrange(3)),
        }
        for _ in range(chance.randrange(3))
    ]


def some_policy(chance, namespace, name="p"):
    spec = {
        "podSelector": some_selector(chance),
        "policyTypes": chance.choice([["Ingress"], ["Egress"], ["Ingress", "Egress"]]),
        "ingress": _some_rules(chance, "from"),
        "egress": _some_rules(chance, "to"),
    }
    metadata = {"name": name, "namespace": namespace}
    version = "networking.k8s.io/v1"
    return {"apiVersion": version, "kind": "NetworkPolicy", "metadata": metadata, "spec": spec}


def some_network(chance):
    """Each namespace has a Pod, and most share one policy, as those from a template do."""
    objects, shared = [], some_policy(chance, "")["spec"]
    for name in NAMESPACES:
        labels = chance.choice([{}, {"team": "red"}, {"team": "blue"}])
        metadata = {"name": name, "labels": labels}
        objects.append({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        labels = {key: chance.choice(values) for key, values in _POD_LABELS.items()}
        ports = [{"name": "http", "containerPort": chance.choice([80, 8080])}]
        spec = {"containers": [{"name": "app", "image": "app", "ports": ports}]}
        metadata = {"name": "pod", "namespace": name, "labels": labels}
        objects.append({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        if chance.random() < 0.8:
            objects.append(some_policy(chance, name, "shared") | {"spec": shared})
        objects += (some_policy(chance, name, f"p{n}") for n in range(chance.randrange(3)))
    return objects
