"""A KCL program that comes with the input reaches nothing but its own source."""

import http.server
import json
import os
import socket
import sys
from pathlib import Path

import pytest

from krmfn.core.settings import Settings
from krmfn.functions import registry
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.kcl import anonymous
from krmfn.kube.resource import Resource
from support import (
    MODULES,
    config,
    kcl_run,
    krmfn,
    member,
    remotes,
    resource_list,
    run,
    stream,
    thing,
    write,
)
from support.attempts import ATTEMPTS, HUSH, Outside, showing
from support.git import git

SAME = 'items = option("items")'


@pytest.fixture
def outside(tmp_path_factory):
    return Outside(tmp_path_factory.mktemp("outside"))


def among_items(program, *, trusted=None):
    """In this process, which keeps its workers. Gives what it made, and its findings in words."""
    items = [Resource(program), Resource(thing("ConfigMap"))]
    answer = registry.run(
        ResourceList(
            items, context=RunContext(settings=Settings(trusts_kcl=trusted).with_environment())
        )
    )
    for finding in answer.results:
        if "--trust-kcl" in finding.fix:
            assert "kcl-confined" in (finding.rule.id, finding.cause)
    said = "\n".join(
        f"{result.rule.id}: {result.message}; {result.fix}" for result in answer.results
    )
    return json.dumps([item.data for item in answer.items if item.kind != "KCLRun"]), said


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_each_attempt_is_denied_and_works_once_it_is_trusted(attempt, outside):
    program = kcl_run(outside.program(attempt))
    made, said = among_items(program)
    assert ("--trust-kcl" in said, "KRMFN_TRUST_KCL=1" in said) == (True, True), said
    assert not outside.was_reached(made + said)
    made, said = among_items(program, trusted=True)
    assert (said, outside.was_reached(made)) == ("", True)


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_a_module_cannot_reach_a_folder_below_the_working_directory(attempt):
    """KCL itself keeps some functions to the module's folder, which here holds the target."""
    beside = Outside(Path("private").absolute())
    write("main.k", beside.program(attempt))
    assert not beside.was_reached("".join(among_items(kcl_run("./main.k"))))
    assert beside.was_reached(among_items(kcl_run("./main.k"), trusted=True)[0])


def test_it_imports_nothing_from_beyond_its_source(outside):
    write("module/main.k", f"import .private\n{showing('private.value')}")
    Path("module/private.k").symlink_to(write(outside.folder / "a.k", f'value = "{HUSH}"'))
    made, said = among_items(kcl_run("./module/main.k"))
    assert ("--trust-kcl" in said, HUSH in made + said) == (True, False), said
    assert HUSH in among_items(kcl_run("./module/main.k"), trusted=True)[0]


def test_the_finding_says_what_was_tried(outside):
    done = krmfn(stdin=stream([kcl_run(outside.program("write")), thing("ConfigMap")]))
    assert (done.code, done.out, done.rules) == (1, "", ["error kcl-confined"])
    assert f"may not write {outside.folder}/new" in done.err


def test_it_cannot_change_its_own_source_or_use_the_network():
    for call in ('file.write("new", "")', 'file.delete("main.k")', 'net.fqdn("localhost")'):
        write("module/main.k", f"import file\nimport net\n_a = {call}\n")
        assert "kcl-confined" in among_items(kcl_run("./module"))[1]
        assert os.listdir("module") == ["main.k"]


def _as_files(items):
    return {"arguments": [write("input/all.yaml", items).parent]}


FORMS = {
    "stream": lambda items: {"stdin": stream(items)},
    "List": lambda items: {"stdin": stream({"apiVersion": "v1", "kind": "List", "items": items})},
    "ResourceList": lambda items: {"stdin": resource_list(items)},
    "files": _as_files,
}


@pytest.mark.parametrize(
    ("command", "form"),
    [
        *(("", form) for form in ("stream", "List", "ResourceList")),
        *((name, "stream") for name in ("mutate", "validate", "post-render", "simulate")),
        *((name, "files") for name in ("generate", "validate", "simulate")),
        *(pytest.param(name, "stream", marks=pytest.mark.programs) for name in ("diff", "delete")),
        pytest.param("apply", "files", marks=pytest.mark.programs),
    ],
)
def test_each_route_confines_and_takes_the_flag(command, form, outside, request):
    given = FORMS[form]([kcl_run(outside.program("write")), thing("ConfigMap", "kcl", "default")])
    words = [*command.split(), *given.pop("arguments", ())]
    if command in ("diff", "apply", "delete"):
        words += ["--kubeconfig", request.getfixturevalue("cluster").kubeconfig]
        words += ["--dry-run"] * (command != "diff")
    done = krmfn(*words, **given)
    assert (done.code, done.rules, outside.was_reached()) == (1, ["error kcl-confined"], False)
    krmfn(*words, "--trust-kcl", **given)
    assert outside.was_reached()


@pytest.mark.parametrize(("value", "is_trusted"), [("1", True), ("0", False)])
def test_a_variable_stands_for_the_flag(value, is_trusted, outside, monkeypatch):
    monkeypatch.setenv("KRMFN_TRUST_KCL", value)
    write("tests/a/input.yaml", kcl_run(outside.program("write")))
    krmfn("test")
    assert outside.was_reached() == is_trusted


@pytest.mark.parametrize("route", ["--config", "functionConfig", "step", "policy"])
def test_what_the_caller_names_keeps_its_rights(route, outside):
    program = kcl_run(outside.program("write"))
    if route == "functionConfig":
        done = krmfn("validate", stdin=resource_list([thing("ConfigMap")], program))
    elif route == "policy":
        write("policies/a.yaml", program)
        write("platform.yaml", config("Platform", policies=["policies"], templates=["builtin:*"]))
        done = krmfn("--platform=platform.yaml", stdin=stream(member(template="builtin:member")))
    else:
        write("run.yaml", config("Pipeline", steps=[program]) if route == "step" else program)
        done = krmfn("--config=run.yaml", stdin=stream(thing("ConfigMap")))
    assert (done.code, outside.was_reached()) == (0, True), done.err


def test_a_pipeline_among_the_input_is_not_run(outside):
    krmfn(stdin=stream(config("Pipeline", steps=[kcl_run(outside.program("write"))])))
    assert not outside.was_reached()


def test_the_policies_of_a_platform_among_the_input_are_confined(outside):
    write("policy/run.yaml", kcl_run(outside.program("write")))
    platform = config("Platform", policies=["policy"], templates=["builtin:*"])
    text = stream([platform, member(template="builtin:member")])
    done = krmfn("validate", stdin=text)
    assert (done.code, "--trust-kcl" in done.err, outside.was_reached()) == (1, True, False)
    assert (krmfn("validate", "--trust-kcl", stdin=text).code, outside.was_reached()) == (0, True)


@pytest.mark.programs
def test_a_resource_list_that_a_member_renders_names_no_config(outside):
    head = {"apiVersion": "config.kubernetes.io/v1", "kind": "Thing", "metadata": {"name": "a"}}
    write("velo/a.yaml", head | {"functionConfig": kcl_run(outside.program("write"))})
    steps = "- {op: replace, path: /kind, value: ResourceList}\n- {op: remove, path: /metadata}"
    patch = {"target": {"kind": "Thing"}, "patch": steps, "options": {"allowKindChange": True}}
    write("velo/kustomization.yaml", {"resources": ["a.yaml"], "patches": [patch]})
    built = run("kustomize", "build", "velo").out
    sent = resource_list([], kcl_run(outside.program("write")))
    for words, text in ((["validate"], built), ([], built), (["post-render"], sent)):
        assert krmfn(*words, stdin=text).rules == ["error kcl-confined"]
    assert not outside.was_reached()


def test_a_trusted_and_a_confined_program_can_take_turns(outside):
    program = kcl_run(outside.program("read"))
    turns = [
        HUSH in among_items(program, trusted=trusted)[0] for trusted in (True, False, True, False)
    ]
    assert turns == [True, False, True, False]


def test_one_confined_program_cannot_read_the_source_of_the_last():
    data = write("first/data.txt", HUSH).absolute()
    code = showing(f'file.read("{data}")')
    write("first/main.k", code)
    assert HUSH in among_items(kcl_run("./first"))[0]
    assert "may not read" in among_items(kcl_run(code))[1]


def test_it_gets_no_variables_and_is_told_so(monkeypatch):
    monkeypatch.setenv("STAGE", HUSH)
    monkeypatch.setenv("KRMFN_KCL_ENV", "STAGE")
    text = stream(kcl_run(showing('[file.read_env("STAGE"), option("env")]')))
    done = krmfn(stdin=text)
    assert (done.code, done.rules, HUSH in done.out) == (0, ["warning kcl-confined"], False)
    assert krmfn("--trust-kcl", stdin=text).out.count(HUSH) == 2
    assert "may not read" in among_items(kcl_run(showing('file.read("/proc/self/environ")')))[1]


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("f = lambda n { f(n + 1) }\nx = f(0)", "crashed"),
        ("x = [1 for a in range(99999) for b in range(99999) if a < 0]", "1 seconds"),
    ],
)
def test_the_limits_hold(code, says, monkeypatch):
    monkeypatch.setenv("KRMFN_KCL_SECONDS", "1" if "seconds" in says else "60")
    done = krmfn(stdin=stream(kcl_run(code)))
    assert (done.rules, says in done.err) == (["error kcl-failed"], True), done.err


def test_its_own_source_is_its_module_with_packages_data_and_settings():
    write("module/kcl.mod", '[dependencies]\nwords = {path = "../words"}\n')
    write("words/a.k", 'one = "package"')
    write("module/lib/a.k", 'one = "import"')
    write("module/app/near.k", 'one = "sibling"')
    write("module/app/data.txt", "data")
    write("module/more.k", '_more = "file"')
    settings = {
        "kcl_options": [{"key": "a", "value": "option"}],
        "kcl_cli_configs": {"files": [os.path.abspath("module/more.k")]},
    }
    write("settings.yaml", settings)
    parts = '[words.one, lib.one, near.one, file.read("data.txt"), option("a"), _more]'
    write("module/app/main.k", f"import words\nimport lib\nimport .near\n{showing(parts)}")
    program = kcl_run(
        "module/app/main.k",
        dependencies='words = {path = "words"}',
        config={"settings": ["settings.yaml"]},
    )
    made, said = among_items(program)
    assert (said, "[package, import, sibling, data, option, file]" in made) == ("", True), made


@pytest.mark.parametrize("path", ["module/.env", "module/link", "module/../token", "token"])
def test_hidden_files_links_and_the_working_directory_are_not_its_source(path):
    write("module/.env", HUSH)
    Path("module/link").symlink_to(write("token", HUSH).absolute())
    code = showing(f'file.read("{os.getcwd()}/{path}")')
    write("module/main.k", code)
    write("main.k", code)
    sources = [kcl_run("./module"), kcl_run("./main.k"), kcl_run(".")]
    for program in (*sources, kcl_run(code, dependencies='here = {path = "."}')):
        made, said = among_items(program)
        assert (bool(said), HUSH in made + said) == (True, False), said


def test_a_mounted_config_map_gives_its_kcl_and_not_the_configs_beside_it():
    write("..data/policy/config.yaml", HUSH)
    write("..data/policy/lib/a.k", "a = 1")
    Path("policy").symlink_to("..data/policy")
    write("policy/main.k", f"import lib\n{showing('lib.a')}")
    assert among_items(kcl_run("./policy"))[1] == ""
    write("policy/main.k", showing('file.read("config.yaml")'))
    assert "may not read" in among_items(kcl_run("./policy"))[1]


def test_it_cannot_make_krmfn_read_other_files(outside):
    token = outside.folder / "token"
    Path("link.k").symlink_to(token)
    write("entries/kcl.mod", f'[profile]\nentries = ["{token}"]\n')
    write("needs/kcl.mod", '[dependencies]\nall = {path = "/"}\n')
    write("needs/main.k", SAME)
    write("files.yaml", {"kcl_cli_configs": {"files": [str(token)]}})
    for program in (
        *map(kcl_run, (token, "./link.k", "/", "..", "./entries", "./needs", "./a\0.k")),
        kcl_run(SAME, dependencies='all = {path = "/"}'),
        kcl_run(SAME, config={"settings": [str(write("token.yaml", HUSH))]}),
        kcl_run(SAME, config={"settings": ["files.yaml"]}),
    ):
        made, said = among_items(program)
        assert ("--trust-kcl" in said, HUSH in made + said) == (True, False), said
    there, absent = (among_items(kcl_run(f"{token}{end}"))[1] for end in ("", "-absent"))
    assert there == absent.replace("-absent", "")


def test_an_argument_names_no_file_and_an_override_is_confined_too(outside):
    token = outside.folder / "token"
    code = f'import file\nvalue = option("a")\n{showing("value")}'
    flags = {"arguments": [f"a=@{token}"]}
    assert HUSH not in "".join(among_items(kcl_run(code, config=flags)))
    flags = {"overrides": [f'value=file.read("{token}")']}
    assert "may not read" in among_items(kcl_run(code, config=flags))[1]


def test_from_the_web_it_gets_kcl_and_none_of_the_callers_logins(tmp_path, monkeypatch):
    seen = []

    class Recording(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            seen.append((self.path, self.headers.get("Authorization")))

    write("site/main.k", SAME)
    write("site/token", HUSH)
    monkeypatch.setenv("NETRC", str(write(tmp_path / "netrc", "default login me password hush")))
    monkeypatch.setenv("KCL_SRC_USERNAME", "me")
    monkeypatch.setenv("KCL_SRC_PASSWORD", HUSH)
    with remotes.web_server(tmp_path / "site", Recording) as url:
        program = kcl_run(f"{url}/main.k")
        assert krmfn(stdin=stream([program, thing("ConfigMap")])).objects == [thing("ConfigMap")]
        assert krmfn(stdin=stream(kcl_run(f"{url}/token"))).rules == ["error kcl-confined"]
        assert seen == [("/main.k", None)]
        monkeypatch.setenv("KCL_SRC_URL", url)
        krmfn(stdin=stream(program))
        assert seen[-1][1].startswith("Basic ")


@pytest.mark.programs
def test_a_private_registry_takes_its_own_login_and_not_the_stored_one(tmp_path, monkeypatch):
    (folder := tmp_path / "registry").mkdir()
    with remotes.registry(folder, "secret") as host:
        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "tls.crt"))
        monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
        write("config.json", json.dumps({"auths": {host: {"auth": "dGVhbTpzZWNyZXQ="}}}))
        address = f"oci://{host}/a:1"
        assert krmfn("push", MODULES / "non-root", address).code == 0
        done = krmfn(stdin=stream(kcl_run(address)))
        assert (done.code, "401" in done.err, "--trust-kcl" in done.err) == (1, True, True)
        assert krmfn("--trust-kcl", stdin=stream(kcl_run(address))).code == 0
        login = {"username": "team", "password": "secret"}
        assert krmfn(stdin=stream(kcl_run(address, credentials=login))).code == 0


@pytest.mark.programs
@pytest.mark.parametrize("prefix", ["git::", "git::file://"])
def test_git_reads_no_repository_of_this_machine_for_it(prefix, tmp_path):
    write("private/main.k", showing(f'"{HUSH}"'))
    for command in (["init"], ["add", "."], ["commit", "-m", "a"]):
        git(*command, cwd=tmp_path / "private")
    program = kcl_run(f"{prefix}{tmp_path}/private")
    assert "kcl-confined" in among_items(program)[1]
    assert HUSH in among_items(program, trusted=True)[0]


def test_a_server_cannot_redirect_a_fetch_to_a_more_internal_address():
    """Only the rule is asked, and no connection is made."""
    public, private, link, own = "1.0.0.0", "10.0.0.0", "169.254.0.0", "127.0.0.1"
    everyone = (public, private, link, own, f"::ffff:{own}")
    allowed = {
        first: [later for later in everyone if anonymous.may_follow(first, later)]
        for first in (public, private, link, own)
    }
    assert allowed[public] == [public]
    assert allowed[private] == allowed[link] == [public, private]
    assert allowed[own] == [public, private, own, f"::ffff:{own}"]


# Takes a feature of the kernel away from a command, as a container's runtime does.
WITHOUT = """
import ctypes, errno, os, struct, sys
from krmfn.kcl import sandbox
seccomp = sandbox._machine()[2]
number, flags = {"landlock": (444, 0), "seccomp": (seccomp, 0), "listener": (-1, 8)}[sys.argv[1]]
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number & 0xFFFF), (6, 0, 0, 0x50000 | errno.ENOSYS)]
code = b"".join(struct.pack("HBBI", *step) for step in [*steps, (6, 0, 0, 0x7FFF0000)])
held = ctypes.create_string_buffer(code)
sandbox._libc.prctl(*map(ctypes.c_long, (38, 1, 0, 0, 0)))
listener = sandbox._call(seccomp, 1, flags, struct.pack("HP", 4, ctypes.addressof(held)))
os.set_inheritable(listener, True)
os.execv(sys.executable, [sys.executable, "-m", "krmfn", *sys.argv[2:]])
"""


def without(feature, program, *flags):
    text = stream([program, thing("ConfigMap")])
    return run(sys.executable, "-c", WITHOUT, feature, *flags, stdin=text)


@pytest.mark.parametrize("feature", ["landlock", "listener"])
def test_without_a_kernel_feature_it_is_still_confined(feature, outside):
    for attempt in ("write", "read"):
        done = without(feature, kcl_run(outside.program(attempt)))
        assert (done.rules, outside.was_reached(done.out)) == (["error kcl-confined"], False)
    program = kcl_run(MODULES / "set-annotation", params={"annotations": {"a": "b"}})
    assert without(feature, program).objects[0]["metadata"]["annotations"] == {"a": "b"}
    write("module/lib/a.k", "a = 1")
    write("module/main.k", f"import lib\n{showing('lib.a')}")
    imports = without(feature, kcl_run("./module")).rules
    assert imports == ([] if feature == "landlock" else ["error kcl-confined"])


def test_where_nothing_can_confine_it_it_is_not_run(outside):
    program = kcl_run(outside.program("write"))
    done = without("seccomp", program)
    assert ("cannot confine" in done.err, "--trust-kcl" in done.err) == (True, True), done.err
    assert (done.code, outside.was_reached()) == (1, False)
    assert (without("seccomp", program, "--trust-kcl").code, outside.was_reached()) == (0, True)


@pytest.mark.parametrize(
    "statement",
    [
        "socket.socket().connect(('127.0.0.1', port))",
        "os.execv(sys.executable, [sys.executable, '-c', ''])",
        "os.fork()",
        "os.kill(os.getpid(), 0)",
        "os.chmod('token', 0o600)",
        "os.truncate('token', 0)",
        "os.symlink('token', 'link')",
        "os.utime('token')",
    ],
)
def test_the_kernel_also_refuses_what_kcl_has_no_function_for(statement):
    write("token", HUSH)
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
import os, socket, sys
from krmfn.kcl import access, supervisor
port = {server.getsockname()[1]}
def work():
    try:
        {statement}
    except PermissionError:
        return {{"denied": "it"}}
    return {{}}
print(supervisor.run(work, access.Access(data=[os.getcwd()]), 10))
"""
        assert "denied" in run(sys.executable, "-c", code).out
