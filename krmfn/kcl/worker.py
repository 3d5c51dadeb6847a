"""The child process: a line of JSON in, a line of JSON out. Only here is kcl-lib imported."""

import json
import os
import resource
import signal
import sys
from functools import partial
from typing import Any

import kcl_lib.api as kcl
from google.protobuf.json_format import MessageToDict, ParseDict

from krmfn.kcl.access import INLINE, Access

_CALLS = {
    "exec_program": kcl.ExecProgramArgs,
    "get_schema_type_mapping": kcl.GetSchemaTypeMappingArgs,
    "load_settings_files": kcl.LoadSettingsFilesArgs,
}
# What KCL and Python load or look up on first use, a confined process could not.
_WARM_UP = ('import template\na = template.execute("{{a}}", {a = 1})', "assert False", "a = (")


def serve(megabytes: int, confines: bool) -> None:
    """If it confines, each call gets a copy of this process, and so leaves nothing to the next."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Nothing that a program prints may pass for an answer.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    room = megabytes << 20 if most == resource.RLIM_INFINITY else min(megabytes << 20, most)
    resource.setrlimit(resource.RLIMIT_DATA, (room, room))
    api = kcl.API()
    if confines:
        from krmfn.kcl import supervisor

        for code in _WARM_UP:
            _answer(api, "exec_program", {"k_filename_list": [INLINE], "k_code_list": [code]})
    for line in sys.stdin:
        call, arguments, access, seconds = json.loads(line)
        work = partial(_answer, api, call, arguments)
        if confines:
            answer = supervisor.run(work, Access(*access), seconds)
        else:
            signal.alarm(seconds)  # It ends the process, also if the parent is gone.
            answer = work()
            signal.alarm(0)
        print(json.dumps(answer), file=answers, flush=True)


def _answer(api: Any, call: str, arguments: dict[str, Any]) -> Any:
    try:
        result = getattr(api, call)(ParseDict(arguments, _CALLS[call]()))
    except Exception as error:  # kcl-lib raises nothing more exact.
        return {"err_message": str(error)}
    return MessageToDict(result, preserving_proto_field_name=True)
