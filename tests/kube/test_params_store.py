"""What the store of a policy's params remembers follows the objects that come and go."""

from krmfn.kube.admission.store import Store
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from support import thing


def secret(name, value):
    return Resource(thing("Secret", name, "shop", stringData={"token": value}))


def test_the_values_to_hide_are_those_of_the_secrets_that_are_there_now():
    store = Store(KubeAPI())
    store.add(secret("a", "first-value"))
    assert store.secret_values("Secret") == {"first-value"}
    store.add(secret("a", "second-value"))
    store.add(other := secret("b", "third-value"))
    assert store.secret_values("Secret") == {"second-value", "third-value"}
    store.remove(other)
    assert store.secret_values("Secret") == {"second-value"}
    assert store.secret_values("ConfigMap") == set()
