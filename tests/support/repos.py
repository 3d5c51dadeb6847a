"""Random platform repos, and random changes to them. A seed gives the same ones every time."""

import copy
import random
import shutil
from pathlib import Path

from support import CASES, admission_policy, config, json_patch, member, thing, workload, write

TEMPLATE = "../../templates/member"
NAMES = ("velo", "cafe", "schule", "werk")


class RandomRepo:
    """Its members are mostly valid, and now and then break a rule or get in each other's way."""

    def __init__(self, seed, kustomize=False):
        self.random = random.Random(seed)
        self._kustomize = kustomize
        self.platform = self._platform()
        self.members = {name: self._member() for name in NAMES[: self.random.randint(2, 3)]}

    def write(self):
        shutil.copytree(CASES / "platform/templates", "templates", dirs_exist_ok=True)
        shutil.rmtree("members", ignore_errors=True)
        write("platform.yaml", config("Platform", **self.platform))
        write("policies/replicas.yaml", admission_policy("object.spec.replicas <= 3", name="few"))
        for name, (form, quota, objects) in self.members.items():
            folder = Path("members", name)
            write(folder / "app.yaml", copy.deepcopy(objects))
            if form == "member":
                write(folder / "member.yaml", member(name, template=TEMPLATE, quota=quota))
            else:
                steps = (("add", f"/spec/hard/{key}", value) for key, value in quota.items())
                head = {"namespace": name, "components": [TEMPLATE], "resources": ["app.yaml"]}
                patches = [json_patch("ResourceQuota", *steps)]
                write(folder / "kustomization.yaml", head | {"patches": patches})

    def change_anything(self):
        choice = self.random.choice(["rewrite", "rewrite", "add", "image", "image"])
        if choice == "image":
            self._bump_image(self.random.choice(list(self.members.values()))[2])
        else:
            name = NAMES[-1] if choice == "add" else self.random.choice(list(self.members))
            self.members[name] = self._member()

    def change_harmlessly(self):
        """Reorders every list, changes fields that no rule is about, and takes things away."""
        for _, _, objects in self.members.values():
            objects.reverse()
            self._bump_image(objects)
            for item in objects:
                spec = item.get("spec", {})
                pod = spec.get("template", {}).get("spec", {})
                for entries in (item.get("subjects"), spec.get("ingress"), pod.get("containers")):
                    (entries or []).reverse()
                narrowable = [item.get("subjects"), *(r["verbs"] for r in item.get("rules", ()))]
                narrowable += (rule["ports"] for rule in spec.get("ingress", ()))
                for entries in narrowable:
                    if entries and len(entries) > 1 and self._chance(0.7):
                        entries.pop()
                if spec.get("replicas", 0) > 4:
                    spec["replicas"] -= 1

    def _chance(self, probability):
        return self.random.random() < probability

    def _some(self, choices, probability):
        return {key: value for key, value in choices.items() if self._chance(probability)}

    def _platform(self):
        rules = dict.fromkeys(("run-as-non-root", "no-latest-tag", "unique-hostnames"), True)
        waiver = {"member": "velo", "rule": "quota-above-ceiling", "until": "2999-01-01"}
        settings = {
            "capacity": {"cpu": str(self.random.randint(4, 9))},
            "ceilings": {"requests.cpu": "3"},
            "rules": self._some(rules, 0.5),
            "policies": ["policies"],
            "exceptions": [waiver | {"reason": "agreed"}],
        }
        return {"locked": ["services.loadbalancers"]} | self._some(settings, 0.6)

    def _member(self):
        form = "kustomize" if self._kustomize and self._chance(0.4) else "member"
        cpu = self.random.choice(["1", "1", "2", "2", "4"])
        quota = {"requests.cpu": cpu, "limits.cpu": "4", "services.nodeports": "1"}
        quota |= self._some({"services.loadbalancers": "1"}, 0.08)
        makers = {self._service: 0.4, self._ingress: 0.4, self._role: 0.1, self._binding: 0.15}
        makers |= {self._network_policy: 0.15}
        objects = [make() for make, probability in makers.items() if self._chance(probability)]
        return form, quota, [self._deployment(), *objects]

    def _deployment(self):
        containers = [
            {"name": name, "image": f"{name}:{'latest' if self._chance(0.1) else '1'}"}
            | self._some({"securityContext": {"runAsNonRoot": True}}, 0.85)
            for name in ("app", "logs")
        ]
        replicas = self.random.choice([1, 1, 1, 2, 2, 12])
        return workload(replicas=replicas, pod={"containers": containers})

    def _service(self):
        ports = [{"port": 80, "nodePort": self.random.choice([30080, 30081, 30082])}]
        return thing(
            "Service", spec={"type": "NodePort", "selector": {"app": "fill"}, "ports": ports}
        )

    def _ingress(self):
        return thing("Ingress", spec={"rules": [{"host": f"{self.random.choice('abc')}.example"}]})

    def _role(self):
        verbs = ["create", "patch", "delete"]
        return thing(
            "Role", rules=[{"apiGroups": [""], "resources": ["limitranges"], "verbs": verbs}]
        )

    def _binding(self):
        subjects = [{"kind": "Group", "name": name} for name in ("devs", "ops", "guests")]
        return thing(
            "RoleBinding", roleRef={"kind": "ClusterRole", "name": "admin"}, subjects=subjects
        )

    def _network_policy(self):
        peers = ([{"podSelector": {}}], [{"namespaceSelector": {}}])
        ingress = [{"from": peer, "ports": [{"port": 80}, {"port": 443}]} for peer in peers]
        return thing("NetworkPolicy", "open", spec={"podSelector": {}, "ingress": ingress})

    def _bump_image(self, objects):
        for item in (item for item in objects if item["kind"] == "Deployment"):
            for container in item["spec"]["template"]["spec"]["containers"]:
                container["image"] = container["image"].replace(":1", ":1.1")
