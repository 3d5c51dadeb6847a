"""The commands and their flags. The parser, the completion and the reference use them."""

from krmfn.cli.commands import analysis, functions, help, init, live, members, repos, sources
from krmfn.cli.commands.flags import REPORT_FORMATS, Command, Flag
from krmfn.cli.commands.functions import FILTER

__all__ = ["COMMANDS", "FILTER", "GROUPS", "REPORT_FORMATS", "Command", "Flag"]

GROUPS = {
    "functions": functions.COMMANDS,
    "a platform repo": init.COMMANDS | members.COMMANDS | repos.COMMANDS,
    "offline analysis": analysis.COMMANDS,
    "a live cluster": live.COMMANDS,
    "inside a cluster": live.IN_CLUSTER,
    "custom templates and policies": sources.COMMANDS,
    "help and set-up": help.COMMANDS,
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
