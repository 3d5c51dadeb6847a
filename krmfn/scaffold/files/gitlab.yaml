.krmfn:
  stage: {{stage}} # if included
  inherit: # if included
    default: [tags] # if included
  variables:
    GIT_DEPTH: "0"
    KRMFN_SOURCE: {{source}} # if pip
  image: python:3.12 # if pip
  before_script: # if pip
    # Outside the checkout, so that no file of the merge request is used. # if pip
    - (cd / && pip install "${KRMFN_SOURCE:?set the variable KRMFN_INSTALL_FROM to a Git URL or wheel of krmfn}") # if pip
    - | # if tools
      {{tools}} # if tools
      export PATH="$tools:$PATH" # if tools
  image: {name: {{image}}, entrypoint: [""]} # if image

# To comment, it needs the CI variable GITLAB_TOKEN: an access token with the scope `api`.
{{prefix}}review:
  extends: .krmfn
  needs: [] # if included
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $KRMFN_TRUST_CACHE != "true"
  script:
    # The pipeline of a merge request from a fork runs in the fork, which is then `origin`.
    - |
      target=origin
      [ "$CI_MERGE_REQUEST_PROJECT_URL" = "$CI_PROJECT_URL" ] || target=$CI_MERGE_REQUEST_PROJECT_URL.git
      login='!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'
      if ! GIT_TERMINAL_PROMPT=0 git -c "credential.helper=$login" \
        fetch --no-tags "$target" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"; then
        echo "Nothing is reviewed: the target branch cannot be fetched. For a request from a fork," \
          "run the pipeline in the target project, or put the fork on its job token allowlist." >&2
        exit 2
      fi
    - base=$(git rev-parse FETCH_HEAD)
    # GitLab restores a cache into the checkout, where the merge request may have files of its own.
    - |
      if [ "${KRMFN_TRUST_CACHE-}" = true ] && [ -d .krmfn-cache ]; then
        export KRMFN_CACHE_DIR="$(mktemp -d)"
        if [ -z "$(git ls-files .krmfn-cache)" ]; then
          mv .krmfn-cache "$KRMFN_CACHE_DIR/results"
        else
          git clean --quiet --force -dx .krmfn-cache
        fi
      fi
    - report=$(GITLAB_TOKEN='' krmfn review --base "$base" --format junit) || true
    - status=0; krmfn review --base "$base" --comment || status=$?
    # The merge request may contain a symlink of that name.
    - rm -rf review.xml && printf '%s\n' "$report" > review.xml
    - exit "$status"
  artifacts:
    when: always
    reports:
      junit: review.xml
