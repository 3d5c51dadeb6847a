"""--before: the input is an update of what is already applied."""

import pytest

from support import admission_policy, claim, krmfn, member, stream, thing, workload, write

DELETES = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["DELETE"], "resources": ["*"]}


def with_selector(**more):
    manifest = workload()
    manifest["spec"]["selector"]["matchLabels"] |= more
    manifest["spec"]["template"]["metadata"]["labels"] |= more
    return manifest


def applied(command, old, new, *flags):
    write("old.yaml", old)
    write("new.yaml", new)
    return krmfn(command, "new.yaml", "--before", "old.yaml", *flags)


def test_an_immutable_field_is_refused_at_its_line():
    done = applied("validate", workload(), with_selector(tier="web"))
    assert (done.code, done.rules) == (1, ["error update-refused"])
    assert done.err.startswith("new.yaml:")
    assert "field is immutable" in done.err
    assert krmfn("validate", "new.yaml").code == 0


def test_an_ordinary_update_and_a_new_object_have_no_findings():
    done = applied("validate", workload(), [workload(replicas=3), workload(name="new")], "--strict")
    assert (done.code, done.rules) == (0, [])
    assert "2 objects (1 update) checked" in done.err


def test_objects_pair_up_as_kubectl_pairs_them():
    old = workload(namespace="default")
    assert applied("validate", old, with_selector(tier="web")).code == 1
    assert applied("validate", workload(namespace="other"), with_selector(tier="web")).code == 0


def test_each_overlay_is_paired_with_its_own():
    for side in ("old", "new"):
        write(f"{side}/dev/app.yaml", with_selector(stage="dev"))
        write(f"{side}/prod/app.yaml", with_selector(stage="prod"))
    assert krmfn("validate", "new", "--before", "old").rules == []


def test_the_earlier_side_may_be_empty_but_not_missing():
    write("new.yaml", workload())
    write("old.yaml", "")
    assert krmfn("validate", "new.yaml", "--before", "old.yaml").code == 0
    done = krmfn("validate", "new.yaml", "--before", "gone.yaml")
    assert (done.code, "there is no file or folder gone.yaml" in done.err) == (2, True)


def test_in_a_pipe_the_objects_go_on():
    write("old.yaml", workload())
    done = krmfn("validate", "--before", "old.yaml", stdin=stream(workload(replicas=2)))
    assert done.objects == [workload(replicas=2)]


def test_server_side_apply_leaves_a_default_in_place():
    new = workload(strategy={"type": "Recreate"})
    assert applied("validate", workload(), new).code == 0
    assert applied("validate", workload(), new, "--server-side").rules == ["error update-refused"]


@pytest.mark.parametrize("command", ["validate", "simulate"])
def test_server_side_apply_refuses_a_repeated_key_in_a_new_object(command):
    new = workload(container={"env": [{"name": "A", "value": value} for value in "12"]})
    assert applied(command, claim(), new).code == 0
    done = applied(command, claim(), new, "--server-side")
    assert (done.code, "duplicate entries for key" in done.err + done.out) == (1, True)


def test_what_depends_on_live_state_is_a_warning():
    done = applied("validate", claim(size="5Gi"), claim(size="9Gi"))
    assert (done.code, done.rules) == (0, ["warning needs-live-state"])


def test_members_are_expanded_on_both_sides():
    def with_role(name):
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": name}
        return thing("RoleBinding", "devs", "velo", roleRef=role)

    done = applied("validate", [member(), with_role("edit")], [member(), with_role("view")])
    assert done.rules == ["error update-refused"]
    assert applied("validate", member(), member(quota={"pods": "5"})).rules == []


def test_a_policy_sees_the_old_object():
    only_grows = "oldObject == null || object.spec.replicas >= oldObject.spec.replicas"
    write("policy.yaml", admission_policy(only_grows))
    flags = ("--config", "policy.yaml")
    assert applied("validate", workload(replicas=2), workload(replicas=3), *flags).code == 0
    done = applied("validate", workload(replicas=2), workload(), *flags)
    assert done.rules == ["error policy-denied"]


def test_with_prune_a_policy_sees_what_is_deleted():
    policy = admission_policy("oldObject.metadata.name != 'kept'")
    policy["spec"]["matchConstraints"]["resourceRules"] = [DELETES]
    write("policy.yaml", policy)
    old, new = [thing("ConfigMap", "kept"), thing("ConfigMap")], thing("ConfigMap")
    assert applied("validate", old, new, "--config", "policy.yaml").code == 0
    done = applied("validate", old, new, "--config", "policy.yaml", "--prune")
    assert (done.rules, done.err.startswith("old.yaml:")) == (["error policy-denied"], True)


@pytest.mark.parametrize("flag", ["--prune", "--server-side"])
def test_a_flag_about_updates_needs_the_earlier_side(flag):
    write("new.yaml", workload())
    done = krmfn("validate", "new.yaml", flag)
    assert (done.code, f"{flag} needs --before" in done.err) == (2, True)


def outcomes(old, new):
    report = applied("simulate", old, new, "--format", "json").json
    return {entry["name"]: (entry["admitted"], entry["message"]) for entry in report["objects"]}


def test_simulate_refuses_the_update():
    ((admitted, message),) = outcomes(workload(), with_selector(tier="web")).values()
    assert (admitted, message.endswith("field is immutable")) == (0, True)


def test_simulate_counts_what_runs_already_but_not_what_is_replaced():
    quota = thing("ResourceQuota", spec={"hard": {"pods": "5"}})
    old = [workload(replicas=3), quota]
    assert outcomes(old, workload(name="more", replicas=4))["more"][0] == 2
    assert outcomes(old, workload(replicas=5))["fill"] == (5, None)


def test_simulate_keeps_the_pods_that_run_under_a_lowered_quota():
    def with_quota(pods):
        return [thing("ResourceQuota", spec={"hard": {"pods": pods}}), workload(replicas=3)]

    assert outcomes(with_quota("5"), with_quota("2"))["fill"] == (3, None)
