name: krmfn

on:
  pull_request:
  push: # if branch
    branches: [main] # if branch

permissions:
  contents: read

env:
  KRMFN_SOURCE: {{source}}

jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      {{install}}
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Review
        env:
          # The full ref, or a tag named origin/main could be used as the base.
          BASE: refs/remotes/origin/${{ github.base_ref }}
        run: |
          krmfn review --base "$BASE" --format markdown > "$RUNNER_TEMP/review.md" || true
          tee -a "$GITHUB_STEP_SUMMARY" < "$RUNNER_TEMP/review.md" > /dev/null
          krmfn review --base "$BASE" --format github
      - name: Comment
        # A fork's token cannot comment. Its report is in the job's summary.
        if: >-
          !cancelled() && github.server_url == 'https://github.com'
          && !github.event.pull_request.head.repo.fork
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/review.md"
