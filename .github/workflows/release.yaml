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
      - name: Build, try and push the image
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
          docker build --tag "$image" .
          docker run --rm -i --network none --read-only "$image" < examples/members/velo/member.yaml
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$image"
      - name: Publish the wheel and the sdist
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
