"""A guard that is valid for one member is not checked again for the next, unless it differs."""

import pytest

from support import json_patch, krmfn, member, stream

LABEL = "/metadata/labels/krmfn.dev~1member"


@pytest.mark.parametrize(
    "second",
    [
        member("b", patches=[json_patch("LimitRange", ("replace", LABEL, "not valid"))]),
        member("b", patches=[json_patch("LimitRange", ("add", "/metadata/labels/a b", "c"))]),
        member("b", patches=[json_patch("NetworkPolicy", ("add", "/metadata/owner", "c"))]),
        member("b", patches=[json_patch("NetworkPolicy", ("add", "/rules", []))]),
        member("b", patches=[json_patch("NetworkPolicy", ("add", "/spec/egres", []))]),
        member("b_"),
    ],
)
def test_a_fault_is_found_after_a_valid_copy_as_it_is_alone(second):
    alone = krmfn("validate", stdin=stream([second]))
    assert alone.code == 1
    assert krmfn("validate", stdin=stream([member("a"), second])).rules == alone.rules
