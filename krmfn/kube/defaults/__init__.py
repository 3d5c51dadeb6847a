"""An object as the API server has it: decoded, defaulted and encoded again.

A request passes three stages: `defaulted` after decoding, `created` at validating admission, and
`stored` when it is read back. Each imports its modules when called, as few runs need them.
"""

from krmfn.core.data import Data
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.resource import Resource


def defaulted(item: Resource, api: KubeAPI = BUNDLED_API) -> Data:
    """Returns the object with its defaults, and with exactly the empty fields that Go writes.

    Unknown and mistyped fields are left out. An object of an unknown kind stays as it is.
    """
    from krmfn.kube.defaults.codec import Codec
    from krmfn.kube.gates import without_disabled

    if struct := api.schema.type_of(item):
        return Codec.of(api).struct(without_disabled(item, api).data, struct)
    return item.data


def created(item: Resource, api: KubeAPI = BUNDLED_API) -> Data:
    """Returns a new object as validating admission sees it.

    What only a cluster can choose has a stand-in from `assigned`. There are no `managedFields`.
    """
    from krmfn.kube.defaults.creation import prepared

    return prepared(Resource(defaulted(item, api)), api)


def stored(item: Resource, api: KubeAPI = BUNDLED_API) -> Data:
    """Returns an admitted object as it is read back: defaulted again, with no empty list."""
    from krmfn.kube.defaults.storage import read_back

    return defaulted(Resource(read_back(item, api)), api)
