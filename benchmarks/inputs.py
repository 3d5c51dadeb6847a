"""The work. No two members ask for the same quota, and no two Deployments are alike."""

import shutil
import subprocess
from pathlib import Path

TEMPLATE = Path(__file__).parents[1] / "templates" / "member"
REQUEST = """\
apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: team-{number}
spec:
  template: ../../templates/member
  quota:
    requests.memory: {memory}Ki
"""
KUSTOMIZATION = """\
namespace: team-{number}
components: [../../templates/member]
patches:
  - target: {{kind: ResourceQuota}}
    patch: |
      - {{op: replace, path: /spec/hard/requests.memory, value: {memory}Ki}}
"""
DEPLOYMENT = """\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-{number}
  namespace: shop
  labels:
    app: app-{number}
spec:
  replicas: {replicas}  # scaled by hand
  selector:
    matchLabels:
      app: app-{number}
  template:
    metadata:
      labels:
        app: app-{number}
    spec:
      containers:
        - name: app
          image: registry.example/shop/app:1.{number}
          ports:
            - containerPort: 8080
          env:
            - name: NUMBER
              value: "{number}"
          resources:
            requests:
              cpu: {cpu}m
              memory: 64Mi
            limits:
              memory: 128Mi
"""
SERVICE = """\
---
apiVersion: v1
kind: Service
metadata:
  name: app-{number}
  namespace: shop
spec:
  selector:
    app: app-{number}
  ports:
    - port: {port}
      targetPort: 8080
"""
SET_LABEL = """\
apiVersion: krmfn.dev/v1alpha1
kind: SetLabels
metadata:
  name: team
spec:
  labels: {team: velo}
"""
ONE_RULE = """\
package main

deny contains "replicas must not be negative" if input.spec.replicas < 0
"""


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def repo(root: Path, count: int, *, apps: int = 0, for_kustomize: bool = False) -> Path:
    """Each member has `apps` Deployments, and a Service for each."""
    shutil.copytree(TEMPLATE, root / "templates" / "member")
    for number in range(count):
        folder = root / f"members/team-{number}"
        text = (KUSTOMIZATION if for_kustomize else REQUEST).format(
            number=number, memory=2**20 + number
        )
        if apps:
            write(folder / "apps.yaml", _apps(range(number * apps, (number + 1) * apps)))
            text += "resources: [apps.yaml]\n" if for_kustomize else ""
        write(folder / ("kustomization.yaml" if for_kustomize else "member.yaml"), text)
    return root


def _apps(numbers: range) -> str:
    texts = (
        DEPLOYMENT.format(number=number, cpu=10 + number % 89, replicas=1 + number % 2)
        + SERVICE.format(number=number, port=1024 + number)
        for number in numbers
    )
    return "".join(texts).replace("  namespace: shop\n", "")


def committed(root: Path) -> Path:
    settings = ("user.name=benchmark", "user.email=benchmark@invalid", "gc.auto=0")
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for command in (("init", "-qb", "main"), ("add", "."), ("commit", "-qm", "all")):
        subprocess.run([*git, *command], cwd=root, check=True)
    return root


def deployments(path: Path, count: int, *, last_replicas: int = 2) -> Path:
    replicas = [2] * (count - 1) + [last_replicas]
    texts = (DEPLOYMENT.format(number=n, cpu=n + 1, replicas=replicas[n]) for n in range(count))
    return write(path, "".join(texts))
