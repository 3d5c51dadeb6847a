"""`krmfn completion`: a script made from the table of commands."""

import shlex
from collections.abc import Iterator

from krmfn.cli import console
from krmfn.cli.commands import COMMANDS, FILTER, Command
from krmfn.cli.options import Options
from krmfn.config.kinds import WITH_SCHEMA
from krmfn.core.rules import BY_ID

_BASH = """\
_krmfn() {{
  local now=${{COMP_WORDS[COMP_CWORD]}} words=
  local line=" ${{COMP_WORDS[*]:1:$((COMP_CWORD - 1))}} "
  case $line in
{cases}
  esac
  [[ $now == -* ]] || words=${{words%%--*}}
  COMPREPLY=($(compgen -W "$words" -- "$now"))
}}
complete -o default -F _krmfn krmfn
"""
_FAMILIES = list(dict.fromkeys(name.split()[0] for name in COMMANDS if " " in name))
_TOPICS = {"explain": [*WITH_SCHEMA, *BY_ID], "schema": list(WITH_SCHEMA)}


class CompletionOptions(Options):
    tool: str = ""


def run(options: CompletionOptions) -> int:
    if options.tool == "fish":
        console.write("".join(_fish()))
    else:
        start = "autoload -U +X bashcompinit && bashcompinit\n" if options.tool == "zsh" else ""
        console.write(start + _BASH.format(cases="\n".join(_bash_cases())))
    return 0


def _following(prefix: str) -> list[str]:
    """Returns the next word of each command that starts with the prefix."""
    rests = (name.removeprefix(prefix) for name in COMMANDS if name.startswith(prefix))
    return list(dict.fromkeys(rest.split()[0] for rest in rests))


def _arguments(name: str, command: Command) -> list[str]:
    positional = (flag for flag in command.flags if flag.names[0][0] != "-")
    choices = [choice for flag in positional for choice in flag.settings.get("choices", ())]
    return _TOPICS.get(name, choices)


def _bash_cases() -> Iterator[str]:
    """The words of a case are its arguments, and then its flags. With none, files are offered."""

    def case(pattern: str, words: list[str]) -> str:
        return f"    {pattern}) words={shlex.quote(' '.join(words))} ;;"

    for name, command in (*COMMANDS.items(), ("", FILTER)):
        start = f'" {name} "*' if name else "*"
        flags = [flag for flag in command.flags if flag.names[0][0] == "-"]
        for flag in (flag for flag in flags if "choices" in flag.settings):
            yield case(f'{start}"{flag.names[-1]} "', list(flag.settings["choices"]))
        if not name:
            yield from (case(f'" {family} "', _following(f"{family} ")) for family in _FAMILIES)
        names = [word for flag in flags for word in flag.names if word.startswith("--")]
        arguments = _arguments(name, command) if name else _following("")
        yield case(start, [*arguments, *names, "--help"])


def _fish() -> Iterator[str]:
    def offer(condition: str, *words: str) -> str:
        return shlex.join(["complete", "-c", "krmfn", "-n", condition, *words]) + "\n"

    for family in _FAMILIES:
        yield offer("__fish_use_subcommand", "-f", "-a", family)
    for name, command in COMMANDS.items():
        family, _, last = name.rpartition(" ")
        before = f"__fish_seen_subcommand_from {family}" if family else "__fish_use_subcommand"
        yield offer(before, "-f", "-a", last, "-d", command.summary)
        inside = f"__fish_seen_subcommand_from {last}"
        if arguments := _arguments(name, command):
            yield offer(inside, "-a", " ".join(arguments))
        for flag in (flag for flag in command.flags if flag.names[-1].startswith("--")):
            choices = " ".join(flag.settings.get("choices", ()))
            values = ["-x", "-a", choices] if choices else []
            yield offer(inside, "-l", flag.names[-1][2:], "-d", flag.settings["help"], *values)
