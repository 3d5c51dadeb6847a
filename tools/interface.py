"""Lists what this version promises, in tests/compatibility/VERSION/interface.txt.

    python tools/interface.py 0.3

The folder must have the release's stored files. The live commands need a control plane's programs.
"""

import contextlib
import importlib
import os
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"


def lines(release: Path, scratch: Path) -> set[str]:
    sys.path.insert(0, str(TESTS))
    interface, promises, control_plane = (
        importlib.import_module(f"support.{name}")
        for name in ("interface", "promises", "control_plane")
    )
    found = {*interface.flags(), *interface.rules(), *interface.python()}
    found.update(line for listing in promises.DECLARED.values() for line in listing())
    with contextlib.chdir(scratch):
        for name in promises.COMMANDS_WITH_JSON:
            found.update(promises.outputs(release, name))
    for name in ("cluster", "repo"):
        (scratch / name).mkdir()
    with (
        control_plane.ControlPlane(scratch / "cluster") as cluster,
        contextlib.chdir(scratch / "repo"),
    ):
        os.environ["KUBECONFIG"] = str(cluster.kubeconfig)
        found.update(interface.json_keys(release / "repo", interface.OFFLINE + interface.LIVE))
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2 or not (folder := TESTS / "compatibility" / sys.argv[1]).is_dir():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        text = "".join(f"{line}\n" for line in sorted(lines(folder, Path(temporary))))
    (folder / "interface.txt").write_text(text, "utf-8")
