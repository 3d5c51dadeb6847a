"""Many members are built by several processes, with the output and findings of one."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support import admission_policy, config, kcl_run, member, run, write
from support.crowds import TEMPLATE, Crowd

SEEDS = int(os.environ.get("KRMFN_TEST_EXAMPLES", "150")) // 25
# Three processes on any machine, with shares that are small enough for a test.
SHARED = """if True:
    import os, sys
    from krmfn.cli.main import main
    from krmfn.repo import shares
    os.sched_getaffinity = lambda _: range(3)
    shares.LEAST, build = 12, shares.build

    def counted(*arguments):
        built = build(*arguments)
        print(len(built.passed), file=open("passed", "w"), flush=True)
        return built

    shares.build = counted
    sys.exit(main(sys.argv[1:]))
"""


def build(*flags, processes):
    shutil.rmtree("out", ignore_errors=True)
    environment = os.environ | {"KRMFN_MAX_PROCESSES": str(processes)}
    done = run(sys.executable, "-c", SHARED, "build", *flags, env=environment)
    return done, {path: path.read_bytes() for path in Path("out").rglob("*.yaml")}


def agreed(*flags):
    """Returns the result, and how many members were built in a share."""
    alone = build(*flags, processes=1)
    assert Path("passed").read_text() == "0\n"
    assert build(*flags, processes=3) == alone
    return alone[0], int(Path("passed").read_text())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_repos(seed):
    crowd = Crowd(seed, 40, trouble=[0, 0.15, 0.4][seed % 3])
    agreed("--out", "out", "--format", "json")
    agreed(*(["--cluster", "prod"] if crowd.clusters and seed % 2 else []))


@pytest.fixture
def teams(repo):
    write("platform.yaml", config("Platform"))
    for number in range(36):
        name = f"team-{number:02}"
        write(f"members/{name}/member.yaml", member(name, template=TEMPLATE))


def test_members_with_no_finding_are_built_once(teams):
    done, passed = agreed()
    assert (len(done.objects), passed) == (4 * 36, 36)


def test_a_conflict_between_two_shares_is_found(teams):
    taken = member("team-35", template=TEMPLATE, namespaces=[{"name": "team-00"}])
    write("members/team-35/member.yaml", taken)
    done, passed = agreed()
    assert (done.rules, passed) == (["error shared-namespace"], 34)


def test_the_capacity_is_for_all_shares_together(teams):
    write("platform.yaml", config("Platform", capacity={"cpu": "35"}))
    done, passed = agreed()
    assert (done.rules, passed) == (["error over-capacity"], 34)
    assert "add up to 36" in done.err


def test_each_process_runs_the_policies(teams):
    source = 'assert option("items")[0].metadata.name not in ["team-01", "team-34"], "closed"'
    write("policies/closed.yaml", kcl_run(source))
    rule = admission_policy(
        "object.metadata.name != 'team-20'", name="few", resources=["namespaces"]
    )
    write("policies/few.yaml", rule)
    write("platform.yaml", config("Platform", policies=["policies"]))
    _, passed = agreed("--out", "out")
    assert (passed, len(os.listdir("out"))) == (33, 33)
