name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: "*-folder"
          merge-multiple: true
      - name: Attach both folders to the tag's release
        run: |
          archives=("edge-companion-${TAG#v}-windows.zip" "edge-companion-${TAG#v}-linux.tar.gz")
          ls "${archives[@]}" || { echo "The tag $TAG is not the version in pyproject.toml."; exit 1; }
          gh release view "$TAG" || gh release create "$TAG" --verify-tag --generate-notes
          gh release upload "$TAG" "${archives[@]}" --clobber
