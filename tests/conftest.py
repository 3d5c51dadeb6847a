import os
import shutil
import sysconfig
from collections import defaultdict

import pytest
from hypothesis import HealthCheck, settings

from krmfn.kube import versions
from support import CASES, remotes
from support.control_plane import ControlPlane, api_servers_on_demand

QUICK_TESTS_PER_FILE = 3

pytest.register_assert_rewrite("support.golden_path")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("KRMFN_TEST_EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# kustomize and kpt look for `krmfn` on the PATH, and must find the one under test.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
os.environ["KUBECONFIG"] = os.devnull
os.environ["KUBERC"] = "off"
for variable in ("KUBERNETES_SERVICE_HOST", "KUBERNETES_MASTER"):  # Each leads to a real cluster.
    os.environ.pop(variable, None)
os.environ["KRMFN_DEBUG"] = "1"
# Tests start krmfn thousands of times. Without bytecode, each start would compile it anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Programs in Go start much sooner if they collect their garbage less often.
os.environ.setdefault("GOGC", "400")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a skipped test fails")
    merges = parser.getgroup("merges", "recorded merges under a real Argo CD")
    merges.addoption(
        "--merges", action="append", metavar="GLOB", help="these cases in place of the sample"
    )
    merges.addoption(
        "--record", choices=("new", "add"), help="write expected.json anew, or add to its answers"
    )
    merges.addoption(
        "--first", metavar="GLOB", help="the Applications or sets that see the merge first"
    )


@pytest.hookimpl(tryfirst=True)  # Before `-m` deselects, and before xdist reads the groups.
def pytest_collection_modifyitems(items):
    mark_quick_sample(items)
    group_by_api_server(items)


def group_by_api_server(items):
    """One worker runs all tests of an older version, so that only one starts its server."""
    for item in items:
        if "api_servers" in item.fixturenames and hasattr(item, "callspec"):
            version = item.callspec.params.get("version", versions.DEFAULT)
            if version != versions.DEFAULT:
                item.add_marker(pytest.mark.xdist_group(f"kubernetes-{version}"))


def mark_quick_sample(items):
    """Marks as quick the first case of each file's first tests, if they need at most git."""
    sampled = defaultdict(set)
    for item in items:
        tests = sampled[item.path]
        is_next = item.originalname not in tests and len(tests) < QUICK_TESTS_PER_FILE
        needs_only_git = item.path.parent.name == "review"
        if is_next and (needs_only_git or not item.get_closest_marker("programs")):
            tests.add(item.originalname)
            item.add_marker(pytest.mark.quick)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skipped, and --no-skips is set: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv(
        "KRMFN_CACHE_DIR", str(tmp_path_factory.getbasetemp() / f"{tmp_path.name}.cache")
    )
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repo(tmp_path):
    """The working directory as a platform repo with a template, a Platform and no members."""
    shutil.copytree(CASES / "platform", tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "members")
    return tmp_path


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(scope="module")  # No longer, since even an idle server takes CPU time.
def api_servers(tmp_path_factory):
    with api_servers_on_demand(tmp_path_factory) as servers:
        yield servers


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    """The address of an open one, and the folder that it stores in."""
    folder = tmp_path_factory.mktemp("registry")
    with remotes.registry(folder) as host:
        yield f"oci://{host}", folder
