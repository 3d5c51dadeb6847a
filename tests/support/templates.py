"""A repo with one template that has parameters, and a Member of it."""

from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper

from krmfn.cli.main import main
from support import Done, config, member, thing, write

COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
FOLDER = "templates/team"
MEMBER = "members/velo/member.yaml"
KEEP = {"annotations": {"krmfn.dev/keep-namespace": "true"}}
TEXT = {"type": "string"}


def template(*objects, params=None, required=(), namespace=None, **kustomization):
    """`params` are the schema's `properties`. With None there is no template.yaml."""
    write("platform.yaml", config("Platform"))
    own = thing("Namespace", "team", metadata=namespace or {})
    write(f"{FOLDER}/objects.yaml", [own, *objects])
    if params is not None:
        define({"type": "object", "required": list(required), "properties": params})
    if kustomization:
        listed = {"resources": ["objects.yaml"]} | kustomization
        write(f"{FOLDER}/kustomization.yaml", COMPONENT | listed)


def define(schema, folder=FOLDER):
    write(f"{folder}/template.yaml", config("Template", "team", params=schema))


def notes(name="notes", **data):
    return thing("ConfigMap", name, data=data)


def request(**spec):
    write(MEMBER, member(template=f"../../{FOLDER}", **spec))


def build(**spec):
    """Runs `krmfn build` in this process, which saves many tests its start-up."""
    request(**spec)
    out, err = (TextIOWrapper(BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        code = main(["build"])
    return Done(code, out.buffer.getvalue(), err.buffer.getvalue().decode())


def at_line_of(text, path=MEMBER):
    """The start of a finding about the first line that has `text`."""
    with open(path, encoding="utf-8") as file:
        number = next(number for number, line in enumerate(file, 1) if text in line)
    return f"{path}:{number}: error"
