- name: Install kustomize and helm
  run: |
    {{tools}}
    echo "$tools" >> "$GITHUB_PATH"
