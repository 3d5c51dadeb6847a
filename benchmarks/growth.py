"""Ten times the work, for each offline command and each dimension of its input.

The time is CPU time, that of child processes included, so that more cores hide no growth. The
memory is the peak of the largest process.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

import shapes
import timing

_FEWEST = 6


# The command, what grows, its shape, and the smaller count where the benchmark's size is 1,000.
ROWS = (
    ("build", "members", shapes.build, 1000),
    ("build --out", "members", shapes.build_to_a_folder, 100),
    ("build", "clusters", shapes.build_for_clusters, 10),
    ("generate", "Members in one file", shapes.generate, 100),
    ("validate", "Deployments", shapes.validate, 7000),
    ("validate", "faulty objects", shapes.validate_faults, 200),
    ("validate --before", "entries of a list", shapes.validate_a_long_update, 300),
    ("validate --server-side", "entries", shapes.validate_a_long_update_on_the_server, 300),
    ("mutate", "labelled objects", shapes.label, 7000),
    ("mutate", "JSON patches on one object", shapes.json_patches_on_one, 500),
    ("mutate", "merge patches on one list", shapes.merge_patches_on_one, 200),
    ("mutate", "objects, each with its patch", shapes.patches_on_many, 200),
    ("generate", "patches in a Member", shapes.patches_in_a_member, 200),
    ("member add", "members", shapes.member_add, 100),
    ("member list", "members", shapes.member_list, 100),
    ("member convert", "folders", shapes.member_convert, 30),
    ("capacity", "members", shapes.capacity, 100),
    ("simulate", "members", shapes.simulate, 100),
    ("simulate", "clusters", shapes.simulate_on_clusters, 10),
    ("units", "Applications", shapes.units, 100),
    ("test", "cases", shapes.cases, 100),
    ("reach FROM TO", "members", shapes.reach_a_pair, 100),
    ("reach FROM TO", "workloads and ports", shapes.reach_with_workloads, 100),
    ("reach", "policies in one namespace", shapes.reach_with_policies, 100),
    ("reach", "namespaces that all differ", shapes.reach_with_namespaces, 100),
    ("reach", "ipBlocks", shapes.reach_with_addresses, 100),
    ("reach", "clusters", shapes.reach_on_clusters, 10),
    ("review", "members beside the changed one", shapes.review_one_member, 1000),
    ("review", "members of a changed template", shapes.review_a_template, 1000),
    ("review", "new members", shapes.review_new_members, 100),
    ("review", "changed folders", shapes.review_changed_folders, 100),
    ("review", "removed folders", shapes.review_removed_folders, 100),
    ("review", "changed Applications", shapes.review_changed_applications, 100),
    ("review", "new Applications", shapes.review_new_applications, 100),
    ("review", "removed Applications", shapes.review_removed_applications, 100),
    ("review", "Applications under one project", shapes.review_under_a_project_and_a_policy, 100),
    ("review", "Applications in one namespace", shapes.review_applications_in_one_namespace, 100),
    ("review", "faults in one unit", shapes.review_faults, 100),
    ("review", "namespaces that leave one unit", shapes.review_removed_namespaces, 100),
    ("review", "objects in one unit", shapes.review_a_large_unit, 100),
    ("review", "changed policies in one namespace", shapes.review_policies, 50),
    ("review", "hooks in one namespace", shapes.review_hooks, 50),
)


def run(folder: Path, size: int, rounds: int) -> None:
    titles = (
        "command",
        "what grows",
        "count",
        "CPU time",
        "memory",
        "at ten times",
        "memory",
        "ratio",
    )
    timing.head(*titles)
    for name, what, shape, usual in ROWS:
        count = max(usual * size // 1000, _FEWEST)
        few, many = (_job(shape, folder / shape.__name__, each) for each in (count, 10 * count))
        small, large = sides = timing.in_turns(few, many, rounds)
        figures = (
            text for one in sides for text in (f"{one.seconds:.2f} s", f"{one.megabytes:.0f} MB")
        )
        timing.row(
            f"`{name}`", what, f"{count:,}", *figures, f"{large.seconds / small.seconds:.1f}"
        )
        shutil.rmtree(folder / shape.__name__)


def _job(shape: Callable[[Path, int], shapes.Command], folder: Path, count: int) -> timing.Job:
    """Each run starts with an empty cache, and without what the run before it wrote."""
    command, cache = shape(folder / str(count), count), folder / "cache"

    def job() -> timing.Run:
        for written in filter(None, (cache, command.writes)):
            shutil.rmtree(written, ignore_errors=True)
        words = ("env", f"KRMFN_CACHE_DIR={cache}", "krmfn", *command.words)
        done = timing.usage(*words, code=command.code)
        timing.require(command.proof in done.output, f"{shape.__name__} lacks {command.proof!r}")
        return done._replace(output="")

    return job
