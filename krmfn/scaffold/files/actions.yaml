name: krmfn

on:
  pull_request:
  push:
    branches: {{branches}}

permissions:
  contents: read

env:
  KRMFN_SOURCE: {{source}}

jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    # An older run must not overwrite the comment of a newer one.
    concurrency:
      group: krmfn-review-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
      pull-requests: write
    steps:
      {{install}}
      {{install_tools}} # if tools
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache/restore@v4
        if: vars.KRMFN_TRUST_CACHE == 'true' # if gitea
        continue-on-error: true
        timeout-minutes: 2
        with:
          path: ~/.cache/krmfn/results
          key: krmfn-${{ github.event.pull_request.base.sha }}
          restore-keys: krmfn-
      - name: Review
        env:
          # The full ref, or a tag named origin/main could be used as the base.
          BASE: refs/remotes/origin/${{ github.base_ref }}
          # If it cannot write, as for a fork, the report is in the job's summary and log.
          GITHUB_TOKEN: ${{ github.token }}
        run: krmfn review --base "$BASE" --comment --format {{format}}
