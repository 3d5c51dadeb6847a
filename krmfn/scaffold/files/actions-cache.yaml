
  # Reviews start from what this job has computed. It restores nothing, and nothing waits for it.
  # Every job of a Gitea runner can write the cache. So it is kept only if you set the variable # if gitea
  # KRMFN_TRUST_CACHE to `true`: do so if you trust everyone whose pull requests run there. # if gitea
  cache:
    needs: publish # if publishes
    if: ${{ !cancelled() && github.event_name == 'push'{{and_trusted}} }}
    runs-on: ubuntu-latest
    continue-on-error: true
    steps:
      {{install}}
      {{install_tools}} # if tools
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Fill the cache
        run: krmfn review --base HEAD
      - uses: actions/cache/save@v4
        with:
          path: ~/.cache/krmfn/results
          key: krmfn-${{ github.sha }}
