"""The CI workflow that reviews each pull request, publishes what is merged, and keeps the cache."""

from typing import NamedTuple

from krmfn.scaffold.texts import filled
from krmfn.yaml.emitter import flow, scalar

PATHS = {
    "github": ".github/workflows/krmfn.yaml",
    "gitea": ".gitea/workflows/krmfn.yaml",
    "gitlab": ".gitlab-ci.yml",
}


class Workflow(NamedTuple):
    ci: str
    install_from: str | None
    image: str | None
    publishes: str = ""  # The branch whose merges are published, if any.
    renders: bool = False  # The repo may need kustomize and helm.
    stage: str = ""  # On GitLab: its stage, if the repo's own pipeline includes it.
    default_branches: tuple[str, ...] = ("main", "master")  # Any of them may be the default.

    @property
    def uses_image(self) -> bool:
        return bool(self.image and not self.install_from)

    @property
    def text(self) -> str:
        method = "image" if self.uses_image else "pip"
        family = "gitlab" if self.ci == "gitlab" else "actions"
        variable = "$KRMFN_INSTALL_FROM" if family == "gitlab" else "${{ vars.KRMFN_INSTALL_FROM }}"
        source = self.install_from or self.image
        conditions = {
            method: True,
            self.ci: True,
            "publishes": self.publishes,
            "included": self.stage,
            # GitLab starts no pipeline whose only job is in the last stage.
            "last": self.stage or self.publishes,
            # GitHub's runners have both.
            "tools": self.renders and not self.uses_image and self.ci != "github",
        }
        tools = filled("install-tools.sh").rstrip()
        values = {
            "source": scalar(source) if source else variable,
            "image": scalar(self.image or "", in_flow=True),
            "install": filled(f"actions-{method}.yaml").rstrip(),
            "tools": tools,
            "install_tools": filled("actions-tools.yaml", tools=tools).rstrip(),
            "and_trusted": " && vars.KRMFN_TRUST_CACHE == 'true'" if self.ci == "gitea" else "",
            "format": "github" if self.ci == "github" else "text",
            "branches": flow([self.publishes] if self.publishes else list(self.default_branches)),
            "name": self.publishes,
            "stage": scalar(self.stage),
            "prefix": "krmfn-" if self.stage else "",
        }
        chosen = {word for word, holds in conditions.items() if holds}
        parts = [family, *([f"{family}-publish"] if self.publishes else []), f"{family}-cache"]
        return "".join(filled(f"{part}.yaml", chosen, **values) for part in parts)
