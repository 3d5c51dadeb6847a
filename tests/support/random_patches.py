"""Random objects, and lists of patches of which most apply to them."""

import yaml

TRACKING = "internal.config.kubernetes.io/id"


def some_objects(chance):
    def pod(number):
        annotations = {f"k{key}": "0" for key in range(chance.choice([1, 40]))}
        metadata = {
            "name": f"p{number % 4}",
            "namespace": f"n{number % 3}",
            "labels": {"app": f"a{number % 2}"},
            "annotations": annotations | {TRACKING: str(number)},
            "finalizers": ["k0", "k1", "k0"],
        }
        variables = [{"name": f"k{key % 35}"} for key in range(chance.choice([3, 40]))]
        ports = [{"containerPort": 1}, {"containerPort": 1, "protocol": "UDP"}]
        spec = {"containers": [{"name": "app", "env": variables, "ports": ports}]}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}

    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "p0"}}
    return [*map(pod, range(10)), namespace]


def some_patch(chance):
    def key():
        return f"k{chance.choice([0, 1, 2, 34, 50, 51])}"

    def some(make):
        return [make() for _ in range(chance.choice([1, 2, 7]))]

    def variable():
        return {"name": key()} | chance.choice([{"value": value}, {}, {}, {"$patch": "delete"}])

    value, name, namespace = (f"{letter}{chance.randrange(3)}" for letter in "apn")
    target = chance.choice(
        [
            {"name": name},
            {"name": "p0|p3", "namespace": namespace},
            {"kind": "Pod", "name": "p[12]"},
            {"labelSelector": f"app={value}"},
            {"annotationSelector": f"{key()} in (a0,a1)"},
        ]
    )
    annotation, env = f"/metadata/annotations/{key()}", "/spec/containers/0/env"
    operations = [
        {"op": "add", "path": annotation, "value": value},
        {"op": "remove", "path": annotation},
        {"op": "move", "from": annotation, "path": "/metadata/labels/app"},
        {"op": "replace", "path": "/metadata/annotations", "value": {key(): value}},
        {"op": "add", "path": "/metadata/name", "value": name},
        {"op": "add", "path": "/metadata/labels", "value": {"app": value}},
        {"op": "add", "path": f"{env}/{chance.choice('-02')}", "value": {"name": key()}},
        {"op": "remove", "path": f"{env}/1"},
    ]
    if chance.random() < 0.4:
        return {"target": target, "patch": yaml.safe_dump(chance.sample(operations, 2))}
    port = {"containerPort": chance.choice([1, 2])} | chance.choice([{}, {"protocol": "UDP"}])
    container = chance.choice(
        [
            {"env": some(variable)},
            {"ports": [port, port | {"name": value}]},
            {"$setElementOrder/env": [{"name": one} for one in some(key)]},
        ]
    )
    metadata = chance.choice(
        [
            {"annotations": {key(): value, key(): None}},
            {"annotations": {"$patch": "replace", key(): value}},
            {"finalizers": some(key)},
            {"$deleteFromPrimitiveList/finalizers": [key()]},
            {"$setElementOrder/finalizers": some(key)},
        ]
    )
    body = {
        "kind": chance.choice(["Pod", "Pod", "Pod", "Namespace"]),
        "metadata": metadata | {"name": name, "namespace": namespace},
        "spec": {"containers": [{"name": "app"} | container]},
    } | ({"$patch": "delete"} if chance.random() < 0.03 else {})
    return {"patch": yaml.safe_dump(body)} | chance.choice([{}, {"target": target}])


def paths_in(value, at=()):
    yield at
    if isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_in(entry, (*at, key))
