- name: Install krmfn
  run: |
    mkdir -p "$RUNNER_TEMP/bin"
    cat > "$RUNNER_TEMP/bin/krmfn" <<'SCRIPT'
    #!/bin/sh
    case " $* " in
      *" --comment "*)
        # Only the comment needs the network, and these of the job's variables.
        summary=${GITHUB_STEP_SUMMARY:-/dev/null}
        : >> "$summary"
        set -- --network host --volume "$summary:/summary" --env GITHUB_STEP_SUMMARY=/summary \
          --env GITHUB_API_URL --env GITHUB_REPOSITORY --env GITHUB_REF --env GITHUB_TOKEN \
          --env HTTPS_PROXY --env https_proxy --env NO_PROXY --env no_proxy "$KRMFN_SOURCE" "$@" ;;
      *) set -- --network none "$KRMFN_SOURCE" "$@" ;;
    esac
    results=$HOME/.cache/krmfn/results
    mkdir -p "$results" && set -- --volume "$results:/var/cache/krmfn/results" "$@"
    exec docker run --rm --user "$(id -u)" --volume "$PWD:/platform" "$@"
    SCRIPT
    chmod +x "$RUNNER_TEMP/bin/krmfn"
    echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
