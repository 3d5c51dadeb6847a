
# A review can read the default branch's cache only if every Developer's pipeline can write it. So
# these two jobs run only if you set the CI variable KRMFN_TRUST_CACHE to `true`.
{{prefix}}review-with-cache:
  extends: {{prefix}}review
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $KRMFN_TRUST_CACHE == "true"
  cache: {key: krmfn, paths: [.krmfn-cache], unprotect: true, policy: pull}

# It restores nothing, and nothing waits for it.
{{prefix}}fill-cache:
  extends: .krmfn
  stage: .post # if last
  dependencies: []
  allow_failure: true
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $KRMFN_TRUST_CACHE == "true"
      when: always
  script:
    - export KRMFN_CACHE_DIR="$(mktemp -d)"
    - krmfn review --base HEAD
    - rm -rf .krmfn-cache && mkdir -p "$KRMFN_CACHE_DIR/results"
    - mv "$KRMFN_CACHE_DIR/results" .krmfn-cache
  cache: {key: krmfn, paths: [.krmfn-cache], unprotect: true, policy: push}
