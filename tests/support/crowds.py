"""Random platform repos whose members now and then get in each other's way, or call each other."""

import random
import shutil
from pathlib import Path

from support import CASES, config, member, thing, workload, write

TEMPLATE = "../../templates/member"
URL = "https://git.example/platform.git"
HOSTS = ("a.example", "b.example", "*.shop.example", "eu.shop.example", "a.eu.shop.example")


def application_set(name, paths, **source):
    generator = {"git": {"repoURL": URL, "revision": "main", "directories": [{"path": paths}]}}
    spec = {
        "project": "default",
        "source": {"repoURL": URL, "targetRevision": "main", "path": "{{.path.path}}", **source},
        "destination": {"server": "https://kubernetes.default.svc"},
        "syncPolicy": {"automated": {"prune": True}},
    }
    template = {"metadata": {"name": name}, "spec": spec}
    spec = {"goTemplate": True, "generators": [generator], "template": template}
    return thing("ApplicationSet", "members", "argocd", "argoproj.io/v1alpha1", spec=spec)


class Crowd:
    """`trouble` scales how often a member has something that concerns another."""

    def __init__(self, seed, size, trouble=1.0, kustomize=False):
        self.random, self._trouble, self._kustomize = random.Random(seed), trouble, kustomize
        self.names = [f"team-{number}" for number in range(size)]
        self.clusters = ["dev", "prod"] if self._chance(0.3) else []
        shutil.copytree(CASES / "platform/templates", "templates", dirs_exist_ok=True)
        self.write_platform()
        if not self.clusters and (deployer := self._deployer()):
            write("apps/members.yaml", deployer)
        for name in self.names:
            self.write_member(name)

    def edit(self):
        name, number = self.random.choice(self.names), self.random.randrange(1000)
        match self.random.choice([*["rewrite"] * 4, "add", "add", "remove", "empty", "docs"]):
            case "rewrite":
                self.write_member(name, boost=3)
            case "add":
                self.names.append(f"team-{number}x")
                self.write_member(self.names[-1], boost=3)
            case "remove":
                self.names.remove(name)
                shutil.rmtree(f"members/{name}")
            case "empty":
                write(f"members/{name}/app.yaml", [workload(name="other")])
            case "docs":
                write(self.random.choice(["README.md", "CODEOWNERS"]), f"# {number}\n")

    def write_platform(self):
        size = len(self.names)
        capacity = {"cpu": str(self.random.randint(size, 3 * size)), "memory": f"{4 * size}Gi"}
        spec = {"locked": ["services.loadbalancers"]}
        spec |= {"capacity": capacity} if self._chance(0.7) else {}
        spec |= {"rules": {"unique-hostnames": True}} if self._chance(0.4) else {}
        if self.clusters:
            spec["clusters"] = [{"name": "dev"}, {"name": "prod", "capacity": capacity}]
        write("platform.yaml", config("Platform", **spec))

    def write_member(self, name, boost=1):
        def rarely(probability):
            return self._chance(probability * self._trouble * boost)

        folder, other = Path("members", name), self.random.choice(self.names)
        shutil.rmtree(folder, ignore_errors=True)
        call = {"env": [{"name": "API", "value": f"http://api.{other}.svc.cluster.local:80"}]}
        ports = {"ports": [{"containerPort": 80}]} | (call if rarely(0.25) else {})
        port = {"port": 80} | (
            {"nodePort": self.random.choice([30080, 30081])} if rarely(0.1) else {}
        )
        kind = "NodePort" if "nodePort" in port else "ClusterIP"
        objects = [
            workload(name="api", container=ports, replicas=12 if rarely(0.05) else 1),
            thing(
                "Service", "api", spec={"type": kind, "selector": {"app": "api"}, "ports": [port]}
            ),
        ]
        if rarely(0.15):
            objects.append(thing("Ingress", spec={"rules": [{"host": self.random.choice(HOSTS)}]}))
        if rarely(0.04):
            objects.append(thing("ClusterRole", "reader", rules=[]))
        if rarely(0.04):
            objects.append(thing("Service", "api", other, spec={"ports": [{"port": 81}]}))
        write(folder / "app.yaml", objects)
        if self._kustomize and self._chance(0.15):
            head = {"namespace": name, "components": [TEMPLATE], "resources": ["app.yaml"]}
            write(folder / "kustomization.yaml", head)
            return
        quota = {
            "requests.cpu": self.random.choice(["1", "1500m", "2", "3"]),
            "requests.memory": self.random.choice(["1Gi", "2G", "1536Mi"]),
            "services.nodeports": "1",
        }
        spec = {"template": TEMPLATE, "quota": quota}
        if rarely(0.05):
            spec["namespaces"] = [{"name": name}, {"name": other}]
        elif self.clusters and self._chance(0.3):
            spec["namespaces"] = [{"name": name, "clusters": [self.random.choice(self.clusters)]}]
        write(folder / "member.yaml", member(name, **spec))

    def _deployer(self):
        plugin = {"plugin": {"name": "krmfn"}}
        return self.random.choice(
            [
                None,
                application_set("member-{{.path.basename}}", "rendered/*"),
                application_set("member-{{.path.basename}}", "members/*", **plugin),
                application_set("{{.path.basename}}", "members/team-?", **plugin),
                application_set('{{trimSuffix "x" .path.basename}}', "members/*", **plugin),
            ]
        )

    def _chance(self, probability):
        return self.random.random() < probability
