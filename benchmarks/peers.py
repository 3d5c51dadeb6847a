"""krmfn and a peer on the same work. Each side's output is checked."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

import inputs
import timing
from timing import Run, in_turns, require


class Row(NamedTuple):
    work: str
    peer: str
    ours: Run
    theirs: Run

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    @property
    def verdict(self) -> str:
        if self.ratio >= 1:
            return f"{self.ratio:.1f} times quicker"
        return f"{1 / self.ratio:.1f} times as long"


def run(folder: Path, size: int, rounds: int) -> list[Row]:
    timing.head("work", "krmfn", "peer", "its time", "krmfn is")
    rows = []
    for part in (_members, _labels, _validation):
        for row in part(folder / part.__name__, size, rounds):
            times = (f"{side.seconds:.3f} s" for side in (row.ours, row.theirs))
            timing.row(row.work, next(times), row.peer, next(times), row.verdict)
            rows.append(row)
    return rows


def _members(folder: Path, size: int, rounds: int) -> Iterator[Row]:
    requests = inputs.repo(folder / "requests", size)
    plain = inputs.repo(folder / "plain", size, for_kustomize=True)
    folders = sorted((plain / "members").iterdir())

    def each_folder() -> Run:
        return timing.one_after_another([timing.run("kustomize", "build", one) for one in folders])

    def build() -> Run:
        return timing.run("krmfn", "build", requests)

    def one_member() -> Run:
        return timing.run("krmfn", stdin=requests / "members/team-0/member.yaml")

    sides = in_turns(build, each_folder, rounds)
    require(len(_specs(sides[0])) == 4 * size and _specs(sides[0]) == _specs(sides[1]), "build")
    yield Row(f"build {size:,} members", "`kustomize build` for each folder", *sides)

    sides = in_turns(
        one_member, lambda: timing.run(sys.executable, "-c", "import yaml"), rounds * 10
    )
    yield Row("one Member on stdin", '`python -c "import yaml"`', *sides)
    sides = in_turns(one_member, lambda: timing.run("kustomize", "build", folders[0]), rounds * 10)
    require(_specs(sides[0]) == _specs(sides[1]), "one member")
    yield Row("one Member on stdin", "`kustomize build`", *sides)

    inputs.with_request(requests)
    sides = in_turns(lambda: timing.run("krmfn", "review", "--base=main", requests), build, rounds)
    require("limits.cpu 2 → 3" in sides[0].output, "review")
    yield Row(f"review one member among {size:,}", "`krmfn build` of them all", *sides)


def _labels(folder: Path, size: int, rounds: int) -> Iterator[Row]:
    forms = {"own": "labels: [{pairs: {team: velo}}]", "plugin": "transformers: [label.yaml]"}
    for name, step in forms.items():
        apps = inputs.deployments(folder / name / "apps.yaml", size)
        config = inputs.write(folder / name / "label.yaml", inputs.SET_LABEL)
        inputs.write(folder / name / "kustomization.yaml", f"resources: [apps.yaml]\n{step}\n")
    os.environ["KUSTOMIZE_PLUGIN_HOME"] = str(folder / "plugins")
    timing.run("krmfn", "plugin", "install", "kustomize")
    ways = {
        "": ("krmfn", "mutate", "--config", config, apps),
        ", as kustomize's plugin": (
            "kustomize",
            "build",
            "--enable-alpha-plugins",
            folder / "plugin",
        ),
    }
    for how, command in ways.items():
        sides = in_turns(
            lambda command=command: timing.run(*command),
            lambda: timing.run("kustomize", "build", folder / "own"),
            rounds,
        )
        require(_objects(sides[0]) == _objects(sides[1]), "labels")
        require(sides[0].output.count("team: velo") == size, "labels")
        yield Row(f"label {size:,} resources{how}", "`kustomize build`", *sides)


def _validation(folder: Path, size: int, rounds: int) -> Iterator[Row]:
    """The last Deployment is faulty, so each side has to get there."""
    apps = inputs.deployments(folder / "apps.yaml", size, last_replicas=-1)
    policy = inputs.write(folder / "policy/main.rego", inputs.ONE_RULE).parent
    sides = in_turns(
        lambda: timing.run("krmfn", "validate", apps, code=1),
        lambda: timing.run("conftest", "test", "--no-color", "--policy", policy, apps, code=1),
        rounds,
    )
    require(sides[0].output.count("error:") == 1 and f"app-{size - 1}," in sides[0].output, "krmfn")
    require(f"{size} tests, {size - 1} passed" in sides[1].output, sides[1].output)
    yield Row(f"validate {size:,} Deployments in full", "conftest with one rule", *sides)


def _objects(run: Run) -> dict[tuple[str, ...], dict[str, object]]:
    return {
        (item["kind"], item["metadata"].get("namespace", ""), item["metadata"]["name"]): item
        for item in yaml.load_all(run.output, yaml.CSafeLoader)
    }


def _specs(run: Run) -> dict[tuple[str, ...], object]:
    return {key: item.get("spec") for key, item in _objects(run).items()}
