# Each runs in a Git checkout of teams/, after its `files` are written.
# It must end with `code`, and report at least the `rules`.
- {run: validate ., code: 0}
- {run: validate --no-such-flag, code: 2}
- {run: build --cluster=none, code: 2}
- {run: build, variables: {KRMFN_CLUSTER: none}, code: 2}
- {run: build, variables: {ARGOCD_ENV_KRMFN_CLUSTER: none}, code: 2}
- {run: build, variables: {KRMFN_MAX_BYTES: "100"}, code: 1, rules: [input-limit]}
- {run: build --out=empty --check, code: 1}
- {run: reach chor velo-prod, code: 1}
- {run: reach chor chor, code: 0}
- {run: review --base=none, code: 2}
- {run: review --base=main --strict --no-cache, code: 0}
- {run: review --base=main, files: {CODEOWNERS: "* @team"}, code: 0, rules: [review-changed]}
- {run: review --base=main --strict, files: {CODEOWNERS: "* @team"}, code: 1}
- {run: review --base=main --strict, files: {samples/a.yaml: "a: ["}, code: 0}
- run: review --base=main
  files:
    members/chor/member.yaml: |
      apiVersion: krmfn.dev/v1alpha1
      kind: Member
      metadata: {name: chor}
      spec:
        template: ../../templates/shared
        namespaces: [{name: chor, quota: {requests.cpu: 3}}, {name: chor-test, quota: {requests.cpu: 2}}]
  code: 1
  rules: [quota-above-ceiling]
- run: build
  files:
    members/velo/till.yaml: "{apiVersion: example.com/v1, kind: Till, metadata: {name: a}, spec: {drawers: 0}}"
  code: 1
  rules: [invalid-custom-resource]
