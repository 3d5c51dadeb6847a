name: krmfn review
description: Shows what merging a pull request will do to each Kubernetes object, in one comment.
branding:
  icon: git-pull-request
  color: blue

inputs:
  base:
    description: The ref to merge into. The default is the pull request's target branch.
    default: ""
  dir:
    description: The folder to review. Each folder has its own comment.
    default: .
  strict:
    description: Whether the verdict `attention` also fails the step.
    default: "false"
  comment:
    description: Whether to comment on the pull request. The job's summary always has the report.
    default: "true"
  fetch:
    description: Whether to fetch remote bases and charts, from repositories that the base uses.
    default: "false"
  allow-delete:
    description: The namespaces that may be deleted, with spaces or commas between them.
    default: ""
  extras:
    description: The extras of krmfn to install, such as `kcl`.
    default: ""
  cache:
    description: Whether a push to the default branch fills a cache, which reviews then start from.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: "`accept`, `attention` or `reject`; `error` if the review could not run; empty for a push."
    value: ${{ steps.review.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install krmfn
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      # Outside the checkout and with -I, so that Python imports no file of the pull request.
      run: |
        cd "$RUNNER_TEMP" || exit
        "$PYTHON" -I -m venv krmfn
        "$PYTHON" -I "$GITHUB_ACTION_PATH/tools/lock.py" --pins > krmfn/pins.txt
        krmfn/bin/python -I -m pip install --quiet --disable-pip-version-check \
          --constraint krmfn/pins.txt "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"

    - id: job
      name: Choose between reviewing and filling the cache
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        CACHE: ${{ inputs.cache }}
        DIR: ${{ inputs.dir }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        case $CACHE in
          true | false) ;;
          *) echo "krmfn: error: the input cache must be true or false" >&2; exit 2 ;;
        esac
        task=review
        if [ -z "$BASE" ] && [ "${GITHUB_EVENT_NAME-} ${GITHUB_REF-}" = "push refs/heads/$DEFAULT_BRANCH" ]; then
          task=fill
        fi
        # GitHub keeps what a pull request saves from every other. A Gitea runner does not.
        if [ -n "${GITEA_ACTIONS-}${FORGEJO_ACTIONS-}" ] && [ "${KRMFN_TRUST_CACHE-}" != true ]; then
          CACHE=false
        fi
        {
          echo "task=$task"
          echo "cache=$CACHE"
          echo "path=${KRMFN_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/krmfn}/results"
          echo "key=krmfn-$(printf %s "$DIR" | cksum | cut -d ' ' -f 1)-"
        } >> "$GITHUB_OUTPUT"

    - id: fill
      name: Fill the cache
      if: steps.job.outputs.task == 'fill' && steps.job.outputs.cache == 'true'
      continue-on-error: true
      shell: bash
      env:
        DIR: ${{ inputs.dir }}
        FETCH: ${{ inputs.fetch }}
      run: |
        flags=(--base=HEAD)
        [ "$FETCH" != true ] || flags+=(--fetch)
        "$RUNNER_TEMP/krmfn/bin/python" -I -m krmfn review "${flags[@]}" -- "$DIR"

    - uses: actions/cache/save@v4
      if: steps.fill.outcome == 'success'
      continue-on-error: true
      with:
        path: ${{ steps.job.outputs.path }}
        key: ${{ steps.job.outputs.key }}${{ github.sha }}

    - uses: actions/cache/restore@v4
      if: steps.job.outputs.task == 'review' && steps.job.outputs.cache == 'true'
      continue-on-error: true
      with:
        path: ${{ steps.job.outputs.path }}
        key: ${{ steps.job.outputs.key }}${{ github.event.pull_request.base.sha }}
        restore-keys: ${{ steps.job.outputs.key }}

    - id: review
      name: Review
      if: steps.job.outputs.task == 'review'
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        DIR: ${{ inputs.dir }}
        STRICT: ${{ inputs.strict }}
        COMMENT: ${{ inputs.comment }}
        FETCH: ${{ inputs.fetch }}
        ALLOW_DELETE: ${{ inputs.allow-delete }}
        KRMFN_TOKEN: ${{ inputs.token }}
      run: |
        refuse() {
          echo "krmfn: error: $1" >&2
          echo verdict=error >> "$GITHUB_OUTPUT"
          exit 2
        }
        switch() {
          case $2 in
            true) flags+=("--$1") ;;
            false) ;;
            *) refuse "the input $1 must be true or false" ;;
          esac
        }
        [ -n "$BASE${GITHUB_BASE_REF-}" ] || refuse "this is no pull request, so set the input base"
        # The full ref, or a tag named origin/main could be used as the base.
        flags=("--base=${BASE:-refs/remotes/origin/$GITHUB_BASE_REF}" --summary --format=github)
        switch strict "$STRICT"
        switch comment "$COMMENT"
        switch fetch "$FETCH"
        set -o noglob
        for name in ${ALLOW_DELETE//,/ }; do flags+=("--allow-delete=$name"); done
        "$RUNNER_TEMP/krmfn/bin/python" -I -m krmfn review "${flags[@]}" -- "$DIR"
