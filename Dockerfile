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

FROM slim AS full
COPY --from=extras /opt/extras /opt/extras

# With git, for `krmfn review` and for Git sources: `--target ci`.
FROM full AS ci
USER 0
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -r /var/lib/apt/lists \
 && git config --system safe.directory '*'
USER 65534:65534

FROM full
