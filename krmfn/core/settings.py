"""The settings of one run. The entry point creates them and passes them down."""

import os
from typing import NamedTuple

from krmfn.core import limits

OFFLINE = "KRMFN_OFFLINE"
TRUST_KCL = "KRMFN_TRUST_KCL"
CLUSTER = "KRMFN_CLUSTER"
CLUSTER_VARIABLES = (CLUSTER, f"ARGOCD_ENV_{CLUSTER}")  # Argo CD prefixes a plugin's variables.
# krmfn sets it for kustomize, which may start another krmfn with a config that a member wrote.
UNTRUSTED = "KRMFN_UNTRUSTED"


class Settings(NamedTuple):
    offline: bool = False  # Remote sources come only from the cache.
    trusts_kcl: bool = False  # A KCLRun that came with the input is not sandboxed.
    is_untrusted: bool = False  # A member wrote the function config.
    kcl_seconds: int = limits.KCL_TIME.default
    fetch_seconds: int = limits.FETCH_TIME.default
    retry_seconds: int = limits.RETRY_TIME.default

    def with_environment(self) -> "Settings":
        """Returns these settings combined with those from the environment variables."""
        is_untrusted = self.is_untrusted or bool(os.environ.get(UNTRUSTED))
        return Settings(
            self.offline or is_untrusted or bool(os.environ.get(OFFLINE)),
            self.trusts_kcl or os.environ.get(TRUST_KCL, "").lower() in ("1", "true", "yes"),
            is_untrusted,
            limits.KCL_TIME.value(self.kcl_seconds),
            limits.FETCH_TIME.value(self.fetch_seconds),
            limits.RETRY_TIME.value(self.retry_seconds),
        )
