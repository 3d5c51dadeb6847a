"""Path patterns against git, and Go templates against helm, which has the same engine."""

import json

import pytest

from krmfn.core import globs
from krmfn.gotemplate.interpreter import render
from krmfn.gotemplate.values import TemplateError, UnsupportedError, from_json
from support import run, write
from support.git import git, start

pytestmark = pytest.mark.programs

PATHS = [
    "a.json",
    "t/a.json",
    "t/x/a.json",
    "t/x/y/a.json",
    "t/x/b.yaml",
    "t/.h/a.json",
    "tt/[a].json",
]
PATHSPECS = (
    "t t/ t/* t/*/ t/*/a.json t/**/a.json **/a.json *.json ./t/x/*.yaml t/?/a.json t/[w-z]/* "
    r"t/[!x]*/* t/[^x]*/* tt/\[a].json t/{x,y}/a.json T/* . t/x/../a.json :(glob)t/*/a.json "
    ":(glob)t/**/a.json t/[[:alpha:]]/b.yaml"
)
DATA = {
    "name": "Night_Bus",
    "size": 3,
    "big": 12345678,
    "half": 0.5,
    "on": True,
    "empty": "",
    "tags": ["b", "a", "b"],
    "team": {"lead": "kim", "zone": {"id": "eu-1"}},
}
TEMPLATES = r"""
{{ .name }} {{ .size }} {{ .big }} {{ .half }} {{ .on }} {{ .tags }} {{ .team }}
a {{- " b " -}} c {{/* note */}} {{ `r\n` }} {{ "q\t" }} {{ 'a' }} {{ 0x10 }}
{{ if .empty }}a{{ else if eq .name "x" "Night_Bus" }}b{{ else }}c{{ end }}
{{ with .team.zone }}{{ .id }}{{ $.size }}{{ end }}{{ with .empty }}a{{ else }}b{{ end }}
{{ range $i, $t := .tags }}{{ if eq $i 1 }}{{ continue }}{{ end }}{{ $i }}{{ $t }}{{ end }}
{{ range $k, $v := .team }}{{ $k }}{{ break }}{{ end }}{{ range list }}a{{ else }}b{{ end }}
{{ $a := 1 }}{{ if true }}{{ $a = 2 }}{{ end }}{{ $a }} {{ (index .team "zone").id }}
{{ and .on .empty | quote }} {{ or .empty .name }} {{ not .tags }} {{ lt .half 1.0 }} {{ ne 1 2 }}
{{ len .tags }} {{ index .tags 1 }} {{ slice .tags 1 }} {{ print 1 2 "a" 3 }}
{{ printf "%s-%03d-%v-%q-%.2f" .name 7 .on "a" .half }}
{{ .name | lower | replace "_" "-" | trunc 7 | trimSuffix "-b" | upper }} {{ trunc -3 .name }}
{{ title "a bc" }} {{ trim " a " }} {{ trimAll "$" "$a$" }} {{ substr 1 3 .name }}
{{ nospace "a b" }}
{{ contains "ht" .name }} {{ hasPrefix "N" .name }} {{ squote .size }} {{ cat "a" 1 }}
{{ join "," .tags }} {{ splitList "_" .name | last }} {{ (split "_" .name)._0 }}
{{ regexReplaceAll "(\\w)_(\\w)" .name "${2}$1" }} {{ regexFind "[a-z]+" .name }}
{{ base "a/b.c" }} {{ dir "a/b/c" }} {{ clean "a/../b/" }} {{ ext "a.tar.gz" }}
{{ .team | toJson }} {{ .empty | default "d" }} {{ .absent | default .size }} {{ empty 0 }}
{{ coalesce .empty .absent "z" }} {{ ternary "y" "n" .on }} {{ kindIs "map" .team }}
{{ .tags | uniq | sortAlpha }} {{ without .tags "b" }} {{ append .tags 1 | rest }}
{{ has "a" .tags }}
{{ dig "zone" "id" "none" .team }} {{ dig "x" "y" "none" .team }} {{ hasKey .team "lead" }}
{{ pick .team "lead" }} {{ omit .team "zone" }} {{ merge (dict "a" 1) (dict "a" 2 "b" 3) }}
{{ add .size 1 }} {{ sub 1 .size }} {{ mul 2 3 }} {{ div 7 2 }} {{ mod 7 2 }} {{ max 1 .size }}
{{ "a" | b64enc }} {{ "YQ==" | b64dec }} {{ sha256sum "a" | trunc 8 }}
{{ "a\nb" | indent 2 | quote }}
"""


def test_a_files_pattern_selects_what_git_lists():
    for path in PATHS:
        write(path, "a")
    start()
    for pattern in PATHSPECS.split():
        listed = git("ls-files", "-z", "--", pattern).split("\0")[:-1]
        assert sorted(filter(globs.git_pathspec(pattern), PATHS)) == sorted(listed), pattern


def by_helm(templates):
    write("chart/Chart.yaml", {"apiVersion": "v2", "name": "a", "version": "1.0.0"})
    write("chart/values.yaml", json.dumps({"data": DATA, "templates": templates}))
    write(
        "chart/templates/a.yaml",
        "{{ $all := list }}{{ range .Values.templates }}"
        "{{ $all = append $all (tpl . $.Values.data) }}{{ end }}all: {{ toJson $all }}",
    )
    return run("helm", "template", "chart")


def test_a_template_gives_what_go_gives():
    templates = TEMPLATES.strip().splitlines()
    expected = by_helm(templates).objects[0]["all"]
    assert [render(text, from_json(DATA)) for text in templates] == expected


@pytest.mark.parametrize(
    "text",
    ["{{ .name", "{{ if .on }}", "{{ end }}", "{{ $x }}", "{{ index .tags 9 }}", '{{ lt 1 "a" }}'],
)
def test_a_template_fails_where_go_fails(text):
    with pytest.raises(TemplateError):
        render(text, from_json(DATA))
    assert by_helm([text]).code == 1


def test_a_function_that_krmfn_lacks_is_not_an_error_of_the_template():
    with pytest.raises(UnsupportedError, match="uuidv4"):
        render("{{ uuidv4 }}", {})
