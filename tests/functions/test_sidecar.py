import pytest

from support import config, krmfn, mutate, stream, workload, write

PROXY = {"name": "proxy", "image": "a"}
NATIVE = config("InjectSidecar", native=True, container=PROXY)
ALWAYS = {"restartPolicy": "Always"}
MIGRATE = {"name": "migrate", "image": "a"}
VAULT = {"name": "vault", "image": "a", **ALWAYS}


@pytest.mark.parametrize(
    ("present", "order"),
    [
        ([], ["proxy"]),
        ([MIGRATE], ["proxy", "migrate"]),
        ([VAULT, MIGRATE], ["proxy", "vault", "migrate"]),
        ([MIGRATE, PROXY | ALWAYS], ["proxy", "migrate"]),
        ([VAULT, PROXY | ALWAYS, MIGRATE], ["vault", "proxy", "migrate"]),
    ],
)
def test_a_native_sidecar_starts_before_the_init_containers(present, order):
    once = mutate(NATIVE, workload(pod={"initContainers": present}))
    containers = once.objects[0]["spec"]["template"]["spec"]["initContainers"]
    assert [container["name"] for container in containers] == order
    assert mutate(NATIVE, once.out).out == once.out


def test_a_fault_of_a_container_that_moves_down_is_not_the_sidecars():
    faulty = workload(pod={"initContainers": [MIGRATE | {"imagePullPolicy": "Often"}]})
    assert mutate(NATIVE, faulty).code == 0
    write("steps.yaml", config("Pipeline", steps=[NATIVE, {"kind": "Validate"}]))
    line = stream(faulty).splitlines().index("        imagePullPolicy: Often") + 1
    assert f"<stdin>:{line}: error" in krmfn("--config", "steps.yaml", stdin=stream(faulty)).err
