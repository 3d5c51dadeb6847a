"""Each flag has a field in its command's options, and each field has a flag."""

import pytest

from krmfn.cli.commands import COMMANDS, FILTER
from krmfn.cli.main import load_handler, main
from krmfn.cli.parser import build_parser
from krmfn.core.errors import KrmfnError

ALL = {"": FILTER, **COMMANDS}
SET_BY_MAIN = {"command", "function"}
FUNCTION_FAMILY = ["", "generate", "mutate", "validate", "post-render"]  # They share their options.


def flag_names(name):
    return {action.dest for action in build_parser(name)._actions} - {"help", "version"}


def fields(options):
    """Yields the name and default of each field, in groups too."""
    for name, default in options._asdict().items():
        if hasattr(default, "_fields"):
            yield from fields(default)
        else:
            yield name, default


def defaults(name):
    return load_handler(ALL[name].run)[1]


@pytest.mark.parametrize("name", ALL)
def test_each_flag_has_exactly_one_field(name):
    names = [field for field, _ in fields(defaults(name))]
    assert flag_names(name) <= set(names)
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", ALL)
def test_each_field_has_a_flag(name):
    family = FUNCTION_FAMILY if name in FUNCTION_FAMILY else [name]
    flags = SET_BY_MAIN.union(*map(flag_names, family))
    assert {field for field, _ in fields(defaults(name))} <= flags


@pytest.mark.parametrize("name", ALL)
def test_the_default_format_is_the_first_choice(name):
    default = dict(fields(defaults(name))).get("format")
    choices = [flag.settings["choices"] for flag in ALL[name].flags if "--format" in flag.names]
    assert [first.replace("terminal", "text") for first, *_ in choices] in ([], [default])


def test_any_error_of_krmfn_is_a_message_and_exit_code_2(capfd, tmp_path):
    def fail(_):
        raise KrmfnError("the server is away")

    (tmp_path / "a.yaml").write_text("apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n")
    assert main(["generate", "a.yaml"], fail) == 2
    assert capfd.readouterr().err == "krmfn: error: the server is away\n"
