"""Ten times the work."""

from functools import partial
from pathlib import Path

import inputs
import timing


def run(folder: Path, size: int, rounds: int) -> None:
    sizes = (size, 10 * size)
    repos = [inputs.with_request(inputs.repo(folder / str(count), count)) for count in sizes]
    apps = [inputs.deployments(folder / f"{count}.yaml", count) for count in sizes]
    # The words before the input, the inputs, the exit code, and what shows that it was done.
    jobs = {
        "`build`": (["build"], repos, 0, "namespace: team-{last}\n"),
        "`validate`": (["validate"], apps, 0, "{count} objects checked"),
        "`review` of one member": (["review", "--base=main"], repos, 0, "limits.cpu 2 → 3"),
        "`reach` of one pair": (["reach", "team-0", "team-1", "--repo"], repos, 1, "team-1"),
    }
    timing.head("work", f"{sizes[0]:,}", f"{sizes[1]:,}", "ratio", f"memory for {sizes[1]:,}")
    for name, (words, given, code, proof) in jobs.items():
        few, many = (partial(timing.run, "krmfn", *words, each, code=code) for each in given)
        sides = timing.in_turns(few, many, rounds)
        for side, count in zip(sides, sizes, strict=True):
            timing.require(proof.format(count=count, last=count - 1) in side.output, name)
        small, large = (side.seconds for side in sides)
        timing.row(
            name,
            f"{small:.2f} s",
            f"{large:.2f} s",
            f"{large / small:.1f}",
            f"{sides[1].megabytes:.0f} MB",
        )
