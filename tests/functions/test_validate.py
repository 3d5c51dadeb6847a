import pytest

from support import config, krmfn, resource_list, stream, thing


def quota(hard, **spec):
    return thing("ResourceQuota", spec={"hard": hard, **spec})


def limits(kind="Container", **sections):
    return thing("LimitRange", spec={"limits": [{"type": kind, **sections}]})


def labelled(labels, kind="ConfigMap"):
    return thing(kind, metadata={"labels": labels})


def scoped(scope, operator, *values):
    expression = {"scopeName": scope, "operator": operator, "values": list(values)}
    return quota({"pods": 1}, scopeSelector={"matchExpressions": [expression]})


VERDICTS = [
    (thing("ConfigMap", "a.b"), None),
    (thing("Role", "System:Odd Name"), None),
    (thing("ConfigMap", "", metadata={"generateName": "a-"}), None),
    (thing("ConfigMap", ""), "error invalid-name"),
    (thing("ConfigMap", "Upper"), "error invalid-name"),
    (thing("Namespace", "a.b"), "error invalid-name"),
    (thing("Namespace", "a" * 64), "error invalid-name"),
    (thing("Service", "1st", spec={"ports": [{"port": 80}]}), "error invalid-name"),
    (labelled({"example.com/a": "", "b": None}), None),
    (labelled({"a": "größe"}), "error invalid-label"),
    (labelled({"a": "b\n"}), "error invalid-label"),
    (labelled({"Example.com/a": "b"}), "error invalid-label"),
    (labelled({"a": 1}), "error field-type"),
    (
        labelled({"pod-security.kubernetes.io/enforce": "strict"}, "Namespace"),
        "error invalid-pod-security-label",
    ),
    (
        labelled({"pod-security.kubernetes.io/enforced": "baseline"}, "Namespace"),
        "warning invalid-pod-security-label",
    ),
    (thing("ConfigMap", metadata={"annotations": {"Example.com/A": "any text"}}), None),
    (thing("ConfigMap", metadata={"annotations": {"a": "x" * 262144}}), "error invalid-annotation"),
    (thing("ConfigMap", dta={}), "error unknown-field"),
    (thing("ConfigMap", data=["a"]), "error field-type"),
    (thing("ConfigMap", immutable="true"), "error field-type"),
    (thing("Secret", data={"a": "not base64"}), "error field-type"),
    (thing("Service", spec={"ports": [{"port": 2**31}]}), "error field-type"),
    (thing("CronJob", api_version="batch/v1beta1"), "error unserved-kind"),
    (thing("Deploymnet", api_version="apps/v1"), "error unserved-kind"),
    (
        quota(
            {
                "count/deployments.apps": 1,
                "count/widgets.example.com": "1k",
                "requests.a.com/gpu": 1,
            }
        ),
        None,
    ),
    (quota({"gold.storageclass.storage.k8s.io/requests.storage": "1Gi", "cpu": 0.5}), None),
    (quota({"memory": "1GB"}), "error invalid-quantity"),
    (quota({"pods": "-1"}), "error negative-amount"),
    (quota({"pods": "1.5"}), "error fractional-count"),
    (quota({"request.cpu": 1}), "error invalid-quota-key"),
    (quota({"deployments": 1}), "error invalid-quota-key"),
    (quota({"count/deployments": 1}), "warning quota-key-limits-nothing"),
    (quota({"limits.a.com/gpu": 1}), "warning quota-key-limits-nothing"),
    (quota({"memory": "512m"}), "warning unlikely-unit"),
    (quota({"limits.memory": 512}), "warning unlikely-unit"),
    (quota({"requests.cpu": "1Gi"}), "warning unlikely-unit"),
    (quota({"requests.cpu": 3, "limits.cpu": 2}), "warning quota-out-of-reach"),
    (quota({"cpu": 1}, scopes=["BestEffort"]), "error invalid-quota-scope"),
    (quota({"pods": 1}, scopes=["Terminating", "NotTerminating"]), "error invalid-quota-scope"),
    (scoped("PriorityClass", "In", "high"), None),
    (scoped("PriorityClass", "In"), "error invalid-quota-scope"),
    (scoped("BestEffort", "DoesNotExist"), "error invalid-quota-scope"),
    (limits(min={"cpu": "1000m"}, max={"cpu": 1}), None),
    (limits(default={"cpu": 2}, max={"cpu": 1}), "error invalid-limit-range"),
    (limits(defaultRequest={"cpu": 2}, max={"cpu": 1}), "error invalid-limit-range"),
    (limits(min={"cpu": 2}, max={"cpu": 1}), "error invalid-limit-range"),
    (
        limits(min={"cpu": 1}, max={"cpu": 2}, maxLimitRequestRatio={"cpu": 3}),
        "error invalid-limit-range",
    ),
    (limits(maxLimitRequestRatio={"cpu": "500m"}), "error invalid-limit-range"),
    (
        limits(default={"a.com/gpu": 2}, defaultRequest={"a.com/gpu": 1}),
        "error invalid-limit-range",
    ),
    (limits(max={"memroy": "1Gi"}), "error invalid-limit-range"),
    (limits(min={"cpu": -1}), "warning negative-amount"),
    (limits("Pod", default={"cpu": 1}), "error invalid-limit-range"),
    (limits("container"), "error invalid-limit-range"),
    (limits("PersistentVolumeClaim"), "error invalid-limit-range"),
]
IDS = [f"{index}-{verdict}" for index, (_, verdict) in enumerate(VERDICTS)]


@pytest.mark.parametrize(("item", "verdict"), VERDICTS, ids=IDS)
def test_each_error_is_one_finding(item, verdict):
    done = krmfn("validate", stdin=stream(item))
    assert done.rules == ([verdict] if verdict else [])
    assert done.code == (verdict or "").startswith("error")


@pytest.mark.programs
@pytest.mark.parametrize(("item", "verdict"), VERDICTS, ids=IDS)
def test_the_api_server_refuses_exactly_the_errors(cluster, item, verdict):
    accepted, answer = cluster.create(item, dry_run=True)
    assert accepted != (verdict or "").startswith("error"), answer


def test_a_kind_that_it_cannot_check_warns_and_fails_when_strict():
    widget = thing("Widget", api_version="example.com/v1")
    assert krmfn("validate", stdin=stream(widget)).rules == ["warning unknown-kind"]
    assert krmfn("validate", "--strict", stdin=stream(widget)).rules == ["error unknown-kind"]
    assert krmfn(stdin=resource_list([widget], config("Validate", strict=True))).code == 1


def test_a_scalar_that_kustomize_reads_otherwise_warns():
    text = (
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimmutable: yes\n"
        "data: {a: 2027-03-01, b: 'no'}\n"
    )
    assert krmfn("validate", stdin=text).rules == ["warning yaml-ambiguous"] * 2


def test_a_number_in_a_string_field_is_shown_as_it_was_written():
    done = krmfn(
        "validate", stdin="apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {v: 1.10}\n"
    )
    assert 'fix: quote it: "1.10"' in done.err


def test_an_object_given_twice_warns():
    assert krmfn("validate", stdin=stream([thing("Secret"), thing("Secret")])).rules == [
        "warning duplicate-object"
    ]


def test_a_secret_value_is_never_printed():
    done = krmfn(
        "validate",
        "--format",
        "json",
        stdin=stream(thing("Secret", data={"a": "hunter2!"}, stringData={"b": 4711})),
    )
    assert len(done.json["results"]) == 2
    assert not any(value in done.out + done.err for value in ("hunter2", "4711"))
