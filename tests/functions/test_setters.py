import pytest

from support import config, krmfn, member, mutate, resource_list, stream, thing, write

QUOTAS = [thing("ResourceQuota", name, "old", spec={"hard": {"pods": "1"}}) for name in "ab"]
SETTERS = [
    config("SetQuota", hard={"pods": "2", "cpu": 1}),
    config("SetNamespace", namespace="new"),
    config("SetLabels", labels={"a": "1"}),
    config("SetAnnotations", annotations={"a": "line\nline\n"}),
]


def moved(objects, **spec):
    return mutate(config("SetNamespace", namespace="new", **spec), objects)


@pytest.mark.parametrize("setter", SETTERS, ids=lambda setter: setter["kind"])
def test_a_second_run_changes_nothing(setter):
    once = mutate(setter, QUOTAS)
    assert once.objects != QUOTAS
    assert mutate(setter, once.out).out == once.out


@pytest.mark.parametrize("setter", SETTERS[1:], ids=lambda setter: setter["kind"])
def test_what_is_not_deployed_is_left_alone(setter):
    local = {"annotations": {"config.kubernetes.io/local-config": "true"}}
    objects = [
        thing("ConfigMap", metadata=local),
        thing("Kptfile", api_version="kpt.dev/v1"),
        member(),
    ]
    assert mutate(setter, objects).out == stream(objects)


def test_set_quota_follows_its_target():
    done = mutate(config("SetQuota", hard={"pods": "2"}, target={"name": "b"}), QUOTAS)
    assert [quota["spec"]["hard"]["pods"] for quota in done.objects] == ["1", "2"]


def test_labels_never_reach_selectors_or_pod_templates():
    spec = {
        "selector": {"matchLabels": {"a": "0"}},
        "template": {"metadata": {"labels": {"a": "0"}}},
    }
    (result,) = mutate(SETTERS[2], thing("Deployment", spec=spec)).objects
    assert (result["metadata"]["labels"], result["spec"]) == ({"a": "1"}, spec)


@pytest.mark.parametrize(
    ("setter", "objects", "rule"),
    [
        (config("SetQuota", hard={"pods": "2"}), [thing("ConfigMap")], "no-match"),
        (config("SetQuota", hard={"pods": "2"}, target={"name": "c"}), QUOTAS, "no-match"),
        (config("SetQuota", hard={"memory": "1GB"}), QUOTAS, "invalid-quantity"),
        (config("SetQuota", hard={"pod": "1"}), QUOTAS, "invalid-quota-key"),
        (config("SetQuota", hard={"pods": "-1"}), QUOTAS, "negative-amount"),
        (config("SetQuota", hard={"pods": "1"}, target={"name": "*"}), QUOTAS, "invalid-patch"),
        (config("SetLabels", labels={"a": "two words"}), QUOTAS, "invalid-label"),
        (config("SetLabels", labels={"a": 1}), QUOTAS, "invalid-config"),
        (config("SetLabels", lables={"a": "1"}), QUOTAS, "invalid-config"),
        (
            config("SetLabels", labels={"a": "1"}, target={"labelSelector": "a b"}),
            QUOTAS,
            "invalid-patch",
        ),
        (SETTERS[2], [thing("Pod", metadata={"labels": ["a"]})], "field-type"),
        (config("SetAnnotations", annotations={"a b": "c"}), QUOTAS, "invalid-annotation"),
        (config("SetNamespace", namespace="Team"), QUOTAS, "invalid-name"),
        (config("SetNamspace", namespace="a"), QUOTAS, "unknown-function"),
        (thing("Secret"), QUOTAS, "unknown-function"),
    ],
)
def test_a_bad_call_changes_nothing(setter, objects, rule):
    done = mutate(setter, objects)
    assert (done.code, done.out, done.rules) == (1, "", [f"error {rule}"])


def test_service_references_follow_their_namespace():
    def hooks(namespace):
        services = [{"name": "s", "namespace": namespace}, {"name": "s", "namespace": "other"}]
        client = {"service": services[0]}
        return [
            thing("Namespace", namespace),
            thing("Service", "s", namespace),
            thing(
                "ValidatingWebhookConfiguration",
                api_version="admissionregistration.k8s.io/v1",
                webhooks=[{"clientConfig": {"service": dict(service)}} for service in services],
            ),
            thing("APIService", api_version="apiregistration.k8s.io/v1", spec=client),
            thing(
                "CustomResourceDefinition",
                api_version="apiextensions.k8s.io/v1",
                spec={"conversion": {"webhook": {"clientConfig": client}}},
            ),
        ]

    assert moved(hooks("old")).objects == hooks("new")


@pytest.mark.parametrize(
    "objects",
    [
        [thing("ConfigMap", "a", "one"), thing("ConfigMap", "a", "two")],
        [thing("ConfigMap", "a"), thing("ConfigMap", "a", "new")],
        [thing("Namespace", "one"), thing("Namespace", "two")],
    ],
)
def test_a_move_that_makes_two_objects_one_is_refused(objects):
    assert moved(objects).rules == ["error namespace-collision"]


def test_keep_explicit_fills_only_the_blanks():
    objects = [thing("Namespace", "own"), thing("ConfigMap", "a", "own"), thing("ConfigMap", "a")]
    assert moved(objects, keepExplicit=True).objects == [
        *objects[:2],
        thing("ConfigMap", "a", "new"),
    ]


def test_a_kind_of_unknown_scope_is_moved_with_a_warning():
    done = moved(thing("Widget", api_version="example.com/v1"))
    assert (done.objects[0]["metadata"]["namespace"], done.rules) == (
        "new",
        ["warning unknown-kind"],
    )


@pytest.mark.parametrize(
    ("data", "setter"),
    [
        (
            {"function": "SetNamespace", "namespace": "007", "keepExplicit": "false"},
            config("SetNamespace", namespace="007"),
        ),
        (
            {"function": "set-labels", "example.com/a": "true"},
            config("SetLabels", labels={"example.com/a": "true"}),
        ),
        (
            {"function": "SetLabels", "labels": "{a: b}", "labels.c": "d"},
            config("SetLabels", labels={"a": "b", "c": "d"}),
        ),
        (
            {"function": "SetQuota", "requests.cpu": "2", "target.name": "b"},
            config("SetQuota", hard={"requests.cpu": "2"}, target={"name": "b"}),
        ),
        ({"function": "Member", "name": "velo", "quota.pods": "3"}, member(quota={"pods": "3"})),
    ],
)
def test_a_config_map_says_the_same_as_the_config(data, setter):
    by_map, by_config = (
        krmfn(stdin=resource_list(QUOTAS, one)).objects[0]["items"]
        for one in (thing("ConfigMap", data=data), setter)
    )
    assert by_map == by_config != QUOTAS


@pytest.mark.parametrize(
    ("data", "says"),
    [
        ({"namespace": "a"}, "needs data.function"),
        ({"function": "SetLables"}, 'did you mean "SetLabels"'),
        ({"function": "SetNamespace", "namspace": "a"}, 'did you mean "namespace"'),
        ({"mode": "check"}, "generate, mutate, validate"),
    ],
)
def test_a_config_map_is_as_strict(data, says):
    done = krmfn(stdin=resource_list(QUOTAS, thing("ConfigMap", data=data)))
    assert done.code == 1
    assert says in done.err


def test_a_pipeline_hands_each_step_what_the_last_one_gave():
    steps = [
        member(),
        {"kind": "SetQuota", "spec": {"hard": {"pods": "3"}}},
        SETTERS[2],
        {"kind": "Validate"},
    ]
    write("pipeline.yaml", config("Pipeline", steps=steps))
    quota = krmfn("--config", "pipeline.yaml").one("ResourceQuota")
    assert (quota["spec"]["hard"]["pods"], quota["metadata"]["labels"]["a"]) == ("3", "1")


def test_a_platform_step_checks_what_earlier_steps_changed():
    steps = [member(), config("SetQuota", hard={"services.nodeports": "3"}), config("Platform")]
    write("pipeline.yaml", config("Pipeline", steps=steps))
    assert krmfn("--config", "pipeline.yaml").rules == ["error quota-key-locked"]


def test_every_step_is_checked_before_the_first_runs():
    steps = [config("SetLabels"), config("Nothing"), config("Validate", output="none")]
    done = mutate(config("Pipeline", steps=steps), QUOTAS)
    assert done.rules == ["error invalid-config", "error invalid-config", "error unknown-function"]
