"""Stages a kustomization's `helmCharts`, so that kustomize finds each chart and pulls none."""

import re

from krmfn.core.data import Data, dig, dig_list, dig_map, dig_text
from krmfn.core.findings import Place
from krmfn.files.snapshot import join
from krmfn.render import kustomization
from krmfn.render.helm import CHART_FILE, Charts
from krmfn.render.job import ADDED
from krmfn.render.kustomization import Kustomization
from krmfn.render.remote import Fetcher
from krmfn.render.source import Chart
from krmfn.render.staged_folder import Folder

ENABLE_HELM = "--enable-helm"

_HOME = f"{ADDED}/charts"


def stage(data: Data, folder: Folder, written: Kustomization, fetcher: Fetcher | None) -> Data:
    """`data` is the kustomization with its value files staged. Returns it with the charts too."""
    job, kept = folder.job, []
    if old := data.get("helmChartInflationGenerator"):
        place = Place(folder.files.label(written.file))
        job.omit("the helmChartInflationGenerator", place, [written.file], old)
    for index, entry in enumerate(dig_list(data, "helmCharts")):
        if _stage_chart(index, folder, written, fetcher):
            rest = dig_map(entry).keys() - {"repo", "version"}
            kept.append({key: entry[key] for key in sorted(rest)} | {"name": str(index)})
    if kept and ENABLE_HELM not in job.arguments:
        job.arguments.append(ENABLE_HELM)
    others = {key: value for key, value in data.items() if not key.startswith("helm")}
    return others | {"helmCharts": kept, "helmGlobals": {"chartHome": _HOME}}


def _stage_chart(
    index: int, folder: Folder, written: Kustomization, fetcher: Fetcher | None
) -> bool:
    job, files, field = folder.job, folder.files, ("helmCharts", index)
    entry, place = dig(written.data, *field), written.place(field, files.label(written.file))
    name, url, version = (str(dig(entry, key) or "") for key in ("name", "repo", "version"))
    # kustomize hands both to helm, which would take a leading dash for a flag.
    if not re.fullmatch(r"\w[\w./-]*", name) or dig_text(entry, "releaseName").startswith("-"):
        job.fail("this is not the name of a chart or a release", place)
        return False
    named = (one.path for one in kustomization.references(written.data) if one.field[:2] == field)
    values = list(filter(None, map(folder.resolve, named))) if files is job.snapshot else []
    charts, target = Charts(job, fetcher, values, [entry]), join(folder.staged, _HOME, str(index))
    home = dig_text(written.data, "helmGlobals", "chartHome") or "charts"
    homes = (f"{home}/{name}-{version}/{name}", f"{home}/{name}")
    found = next((path for path in homes if folder.resolve(f"{path}/{CHART_FILE}")), None)
    if found or not url:
        path = folder.find(found or homes[1], place)
        is_staged = path is not None and charts.stage(files, path, target)
    else:
        chart = Chart(url, name, version)
        is_staged = charts.stage_remote(chart, target, place, [written.file], charts.all_values)
    if is_staged:
        job.files.setdefault(f"{target}/values.yaml", b"")
    return is_staged
