"""Times krmfn beside its peers, and prints Markdown tables.

    python benchmarks [peers] [growth] [repo] [cluster] [--size 1000] [--rounds 5] [--chart FILE]
                      [--checkout FOLDER]...

Needs krmfn, kustomize, conftest and git on the PATH, and for `cluster` what the tests need.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # For the control plane.

import chart
import growth
import large_repo
import peers

PARTS = ("peers", "growth", "repo", "cluster")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS))
    parser.add_argument("--size", type=int, default=1000, help="members or resources")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--chart", type=Path, help="draw the comparison with the peers as SVG")
    parser.add_argument(
        "--checkout", type=Path, action="append", help="for `repo`: review this clone's last commit"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    parts = options.parts or PARTS
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KRMFN_CACHE_DIR"] = os.path.join(scratch, "cache")
        if "peers" in parts:
            rows = peers.run(Path(scratch, "peers"), options.size, options.rounds)
            if options.chart:
                options.chart.write_text(chart.svg(rows), encoding="utf-8")
        if "growth" in parts:
            growth.run(Path(scratch, "growth"), options.size, options.rounds)
        if "repo" in parts:
            generated = Path(scratch, "generated")
            checkouts = options.checkout or [large_repo.generated(generated, options.size)]
            large_repo.run(checkouts, Path(scratch, "sides"), options.rounds)
        if "cluster" in parts:
            import in_cluster

            in_cluster.run(Path(scratch, "cluster"), options.size)


main()
