"""krmfn and a peer on the same work. Each side's output is checked."""

import itertools
import os
import sys
from collections.abc import Iterator
from functools import partial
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
    for part in (_build, _labels, _validation, _one_member, _review):
        for row in part(folder / part.__name__, size, rounds):
            times = (f"{side.seconds:.3f} s" for side in (row.ours, row.theirs))
            timing.row(row.work, next(times), row.peer, next(times), row.verdict)
            rows.append(row)
    return rows


def _build(folder: Path, size: int, rounds: int) -> Iterator[Row]:
    """`build` keeps nothing between runs, so each is cold."""
    works = {0: "members", 3: "members, each with three Deployments and three Services"}
    for apps, work in works.items():
        requests = inputs.repo(folder / f"requests-{apps}", size, apps=apps)
        plain = inputs.repo(folder / f"plain-{apps}", size, apps=apps, for_kustomize=True)
        build = partial(timing.run, "krmfn", "build", requests)
        sides = in_turns(build, partial(_each_folder, plain), rounds)
        ours, theirs = map(_specs, sides)
        require(len(ours) == (4 + 2 * apps) * size and ours == theirs, "build")
        yield Row(f"build {size:,} {work}", "`kustomize build` for each folder", *sides)


def _each_folder(repo: Path) -> Run:
    folders = sorted((repo / "members").iterdir())
    return timing.one_after_another([timing.run("kustomize", "build", one) for one in folders])


def _one_member(folder: Path, _: int, rounds: int) -> Iterator[Row]:
    request = inputs.repo(folder / "request", 1) / "members/team-0/member.yaml"
    plain = inputs.repo(folder / "plain", 1, for_kustomize=True)
    expand = partial(timing.run, "krmfn", stdin=request)
    start = in_turns(expand, partial(timing.run, sys.executable, "-c", "import yaml"), rounds * 10)
    build = in_turns(expand, partial(_each_folder, plain), rounds * 10)
    require(_specs(start[0]) == _specs(build[0]) == _specs(build[1]), "one member")
    yield Row("one Member on stdin", '`python -c "import yaml"`', *start)
    yield Row("one Member on stdin", "`kustomize build`", *build)


def _review(folder: Path, size: int, rounds: int) -> Iterator[Row]:
    """Another change has filled the cache, and each round reviews one that is new."""
    counts, numbers = (10 * size, max(size // 10, 1)), itertools.count(3)

    def review(count: int) -> Run:
        number, repo = next(numbers), folder / str(count)
        file = repo / f"members/team-{number % count}/member.yaml"
        text = file.read_text("utf-8")
        inputs.write(file, f'{text}    limits.cpu: "{number}"\n')
        done = timing.run("krmfn", "review", "--base=main", repo)
        inputs.write(file, text)
        require(f"team-{number % count}: limits.cpu 2 → {number};" in done.output, "review")
        return done

    for count in counts:
        inputs.committed(inputs.repo(folder / str(count), count))
        review(count)
    sides = in_turns(*(partial(review, count) for count in counts), rounds * 2)
    work = f"review a new change to one member among {counts[0]:,}, warm cache"
    yield Row(work, f"the same among {counts[1]:,}", *sides)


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
