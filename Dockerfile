ARG BASE=python:3.12-slim

FROM ${BASE} AS pinned
COPY uv.lock /source/
COPY tools/lock.py /source/tools/
RUN python3 /source/tools/lock.py --pins > /pins.txt
ENV PIP_CONSTRAINT=/pins.txt PIP_NO_CACHE_DIR=1

FROM pinned AS build
RUN python3 -m pip install --target /opt/krmfn \
      google-re2 jsonpatch jsonschema jsonschema-rs PyYAML tzdata
COPY . /source
RUN python3 -m pip install --target /opt/krmfn --no-deps /source && rm -r /opt/krmfn/bin

FROM pinned AS extras
# Half of the kubernetes package is its asyncio twin, which krmfn does not use.
RUN python3 -m pip install --target /opt/extras \
      aiohttp kcl-lib kubernetes prometheus-client PySocks requests \
 && rm -rf /opt/extras/bin /opt/extras/kubernetes/aio

# The built-in functions alone, with no KCL, registries, cluster or servers: `--target slim`.
FROM ${BASE} AS slim
COPY --from=build /opt/krmfn /opt/krmfn
ENV PYTHONPATH=/opt/krmfn:/opt/extras KRMFN_PLATFORM_DIR=/platform KRMFN_CACHE_DIR=/var/cache/krmfn
# The root is read-only at run time, so the bytecode of all that a run imports is written now.
RUN printf '#!/bin/sh\nexec python3 -P -m krmfn "$@"\n' > /usr/local/bin/krmfn \
 && chmod 755 /usr/local/bin/krmfn \
 && mkdir /platform && mkdir -m 1777 /var/cache/krmfn \
 && python3 -m compileall -q /opt/krmfn \
 && printf '{apiVersion: krmfn.dev/v1alpha1, kind: Member, metadata: {name: a}}' \
    | PYTHONDONTWRITEBYTECODE= krmfn generate > /dev/null
WORKDIR /platform
ENTRYPOINT ["krmfn"]
USER 65534:65534

# With KCL, registries, the cluster's client and the servers, but no other program: `--target full`.
FROM slim AS full
COPY --from=extras /opt/extras /opt/extras

# The makers' releases, with the checksums for amd64 and arm64.
FROM ${BASE} AS programs
ARG KUSTOMIZE_URL=https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize/v5.8.1/kustomize_v5.8.1_linux_{arch}.tar.gz
ARG KUSTOMIZE_SHA256="029a7f0f4e1932c52a0476cf02a0fd855c0bb85694b82c338fc648dcb53a819d 0953ea3e476f66d6ddfcd911d750f5167b9365aa9491b2326398e289fef2c142"
ARG HELM_URL=https://get.helm.sh/helm-v3.19.4-linux-{arch}.tar.gz
ARG HELM_SHA256="759c656fbd9c11e6a47784ecbeac6ad1eb16a9e76d202e51163ab78504848862 9e1064f5de43745bdedbff2722a1674d0397bc4b4d8d8196d52a2b730909fe62"
COPY tools/download.py /
RUN python3 /download.py /programs/kustomize "$KUSTOMIZE_URL" $KUSTOMIZE_SHA256 \
 && python3 /download.py /programs/helm "$HELM_URL" $HELM_SHA256

# With git, kustomize and helm, so that it can review a repo: the default, or `--target ci`.
FROM full AS ci
USER 0
# A mounted checkout has another owner, which git would refuse.
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -r /var/lib/apt/lists \
 && git config --system safe.directory '*'
COPY --from=programs /programs/ /usr/local/bin/
USER 65534:65534
