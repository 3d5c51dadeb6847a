"""Damages a sound manifest in one place, as a slip of the hand or a wrong guess would."""

import yaml

from krmfn.core.data import dig, drop, put
from krmfn.kube.schema import BUNDLED
from support import CASES

SOUND = list(yaml.safe_load_all((CASES / "sound.yaml").read_text()))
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


def damaged(random):
    """A description of the damage, and the manifest."""
    sound = random.choices(SOUND, [len(str(one)) for one in SOUND])[0]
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
        else other_than(value, path, random)
    )
    return f"{label} = {str(new)[:60]!r}", put(sound, path, new)


def other_than(value, path, random):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return random.choice(NUMBERS)
    if isinstance(value, list):
        return random.choice([[], value + value[:1]])
    if isinstance(value, dict):
        # A field that is sound elsewhere, in a mapping of the same name or shape.
        alike = (dig(one, *where) for one in SOUND for where in paths(one))
        donors = [
            other for other in alike if isinstance(other, dict) and other.keys() & value.keys()
        ]
        donor = random.choice(donors or [{"a": "b"}])
        key = random.choice(list(donor))
        return random.choice([{}, value | {key: donor[key]}, value | {key: donor[key]}])
    siblings = [choice for choices in CHOICES if value in choices for choice in choices]
    return random.choice(
        siblings if siblings and random.random() < 0.6 else [*TEXTS, value.upper(), value.lower()]
    )
