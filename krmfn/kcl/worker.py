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
# KCL and Python load some things on first use, which a confined process could not do.
_WARM_UP = ('import template\na = template.execute("{{a}}", {a = 1})', "assert False", "a = (")


def serve(megabytes: int, confines: bool) -> None:
    """Answers requests until stdin closes. Each confined call runs in its own forked process."""
    responses = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Nothing that a program prints may look like a response.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
    limit = megabytes << 20
    if hard_limit != resource.RLIM_INFINITY:
        limit = min(limit, hard_limit)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    api = kcl.API()
    if confines:
        from krmfn.kcl import supervisor

        for code in _WARM_UP:
            _call(api, "exec_program", {"k_filename_list": [INLINE], "k_code_list": [code]})
    for line in sys.stdin:
        call, arguments, access, seconds = json.loads(line)
        work = partial(_call, api, call, arguments)
        if confines:
            response = supervisor.run(work, Access(*access), seconds)
        else:
            signal.alarm(seconds)  # It ends the process, also if the parent is gone.
            response = work()
            signal.alarm(0)
        print(json.dumps(response), file=responses, flush=True)


def _call(api: Any, call: str, arguments: dict[str, Any]) -> Any:
    try:
        result = getattr(api, call)(ParseDict(arguments, _CALLS[call]()))
    except Exception as error:  # kcl-lib raises nothing more specific.
        return {"err_message": str(error)}
    return MessageToDict(result, preserving_proto_field_name=True)
