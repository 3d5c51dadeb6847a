"""Damages a sound manifest in one place, as a slip of the hand or a wrong guess would."""

import os
from collections import Counter
from random import Random

import yaml

from krmfn.core.data import dig, drop, put
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED, Schema
from support import CASES


def manifests(name):
    """Those in a file of tests/cases."""
    return list(yaml.safe_load_all((CASES / name).read_text()))


SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
SOUND = manifests("sound.yaml")
DEFINITION = yaml.safe_load((CASES / "workbench-crd.yaml").read_text())

TEXTS = [
    "",
    "a",
    "Not Valid",
    "a.b",
    "a_b",
    "a/b",
    "/a",
    "../a",
    "-a",
    "x" * 64,
    "0",
    "80",
    "-1",
    "1.5",
    "150%",
    "2Gi",
    "None",
]
NUMBERS = [0, 1, -1, 2, 101, 70000, 2**31]
CHOICES = [choices for fields in BUNDLED.enums.values() for choices in fields.values()]


def paths(value, path=()):
    steps = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for step in steps:
        yield (*path, step)
        yield from paths(value[step], (*path, step))


def damaged(random, among=SOUND, texts=TEXTS):
    """A description of the damage, and one of the sound manifests `among` with it."""
    sound = random.choices(among, [len(str(manifest)) for manifest in among])[0]
    path = random.choice([path for path in paths(sound) if path[0] not in ("apiVersion", "kind")])
    value, action = dig(sound, *path), random.random()
    label = f"{sound['kind']} {'.'.join(map(str, path))}"
    if action < 0.15:
        return f"{label} removed", drop(sound, path)
    if action < 0.2 and isinstance(path[-1], str):
        key = random.choice([path[-1] + "s", path[-1].upper(), "a b"])
        return f"{label} renamed to {key}", put(drop(sound, path), (*path[:-1], key), value)
    new = (
        random.choice([None, 1, "a", True, [], {}])
        if action < 0.27
        else other_than(value, random, among, texts)
    )
    return f"{label} = {str(new)[:60]!r}", put(sound, path, new)


def other_than(value, random, among, texts):
    if value is None:
        return random.choice(texts)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return random.choice(NUMBERS)
    if isinstance(value, list):
        return random.choice([[], value + value[:1]])
    if isinstance(value, dict):
        # A field that is sound elsewhere, in a mapping of the same name or shape.
        alike = (dig(sound, *where) for sound in among for where in paths(sound))
        donors = [
            other for other in alike if isinstance(other, dict) and other.keys() & value.keys()
        ]
        donor = random.choice(donors or [{"a": "b"}])
        key = random.choice(list(donor))
        return random.choice([{}, value | {key: donor[key]}, value | {key: donor[key]}])
    siblings = [choice for choices in CHOICES if value in choices for choice in choices]
    return random.choice(
        siblings if siblings and random.random() < 0.6 else [*texts, value.upper(), value.lower()]
    )


def errors(manifest, api):
    findings = objects.check(Resource(manifest), api)
    return [finding for finding in findings if finding.severity == "error"]


def causes(answer):
    """The messages in a refusal, as kubectl prints them."""
    listed = answer.get("details", {}).get("causes", ())
    return [f"{cause.get('field')}: {cause['message']}" for cause in listed] or [answer["message"]]


class Comparison:
    """Asks krmfn and a server about manifests, and keeps where they differ.

    `version` is such as "1.31". An answer that holds a text in `ignored` is left out.
    """

    # The rules whose findings are meant to be in the server's words.
    WORDED = ("invalid-value", "required-field")

    def __init__(self, server, version=None, *, api=None, ignored=()):
        self.server, self.ignored = server, ignored
        self.api = api or (KubeAPI(schema=Schema(version)) if version else KubeAPI())
        self.verdicts = Counter()
        self.differences = {}  # In the verdict, by damage.
        self.messages = 0
        self.reworded = {}  # Each message that is not the server's, with what the server says.

    def ask(self, label, manifest):
        accepted, answer = self.server.create(manifest, dry_run=True)
        ours = errors(manifest, self.api)
        if accepted and any("odePort: Invalid value" in found.message for found in ours):
            accepted, answer = self.server.create(manifest)  # A dry run allocates no node port.
        if not accepted and any(text in answer["message"] for text in self.ignored):
            return
        self.verdicts[accepted] += 1
        if accepted == bool(ours):
            said = f"krmfn: {ours[0].message}" if ours else f"server: {answer['message']}"
            self.differences[label] = said
        elif ours and answer.get("reason") == "Invalid":  # Else it stopped before validation.
            theirs = causes(answer)
            for message in (found.message for found in ours if found.rule.id in self.WORDED):
                self.messages += 1
                if message not in theirs:
                    self.reworded.setdefault(message, []).append(theirs)

    def damage(self, sound, count, *, seed=SEED, texts=TEXTS):
        """Asks about `count` damaged copies of those `sound` manifests that the server takes."""
        random = Random(seed)
        for manifest in sound:
            self.ask(f"sound {Resource(manifest).ref}", manifest)
        taken = [manifest for manifest in sound if not errors(manifest, self.api)]
        for _ in range(count):
            self.ask(*damaged(random, taken, texts))
        return self

    @property
    def own_words(self):
        """How many of `messages` are the server's own."""
        return self.messages - sum(map(len, self.reworded.values()))

    def assert_same_verdicts(self):
        print(self)
        assert set(self.verdicts) == {True, False}
        assert not self.differences, "\n".join(
            f"{label}\n    {said[:300]}" for label, said in sorted(self.differences.items())
        )

    def __str__(self):
        return (
            f"{self.verdicts.total()} manifests, {self.verdicts[False]} refused, "
            f"{len(self.differences)} differ; {self.own_words} of {self.messages} messages "
            "are the server's own"
        )
