name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  packages: write

jobs:
  release:
    runs-on: ubuntu-latest
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.12"
          enable-cache: false
      - name: Build and test the wheel
        run: |
          test "$(uv run --isolated --no-editable krmfn --version)" = "krmfn ${GITHUB_REF_NAME#v}"
          uv run --isolated --no-editable pytest -n auto -m "not programs"
          uv build
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Build and try the images
        run: |
          locked=(--rm -i --network none --read-only)
          for platform in linux/amd64 linux/arm64; do
            for target in slim ci; do
              docker buildx build --platform "$platform" --target "$target" --tag trial --load .
              docker run "${locked[@]}" --platform "$platform" trial < examples/members/velo/member.yaml
            done
            docker run "${locked[@]}" --platform "$platform" --entrypoint sh trial \
              -c 'git version && kustomize version && helm version'
            docker run "${locked[@]}" --platform "$platform" --tmpfs /tmp --volume "$PWD:/platform:ro" \
              trial review --base HEAD examples
          done
      - name: Publish the images
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx build --platform linux/amd64,linux/arm64 --push --tag "$image" .
          docker buildx build --platform linux/amd64,linux/arm64 --push --tag "$image-slim" --target slim .
      - name: Publish the wheel and the sdist
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
