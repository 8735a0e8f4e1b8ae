# Publishes llms.txt, the page files and llms.idx to GitHub Pages. Copy it to .github/workflows/, set
# Pages' source to "GitHub Actions", and set the variable DOCGEN_REPOSITORY to the OWNER/NAME of a
# repository that holds docgen's source.
name: Publish docs for agents

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          path: site
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.DOCGEN_REPOSITORY }}
          path: docgen
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: docgen/go.mod
          cache-dependency-path: docgen/go.sum
      - run: go install ./cmd/docgen
        working-directory: docgen
      - id: pages
        uses: actions/configure-pages@v5
      # A deployment replaces the whole site: if it also has HTML, build that into site/dist here.
      - run: docgen build docs --out dist --base-url "$BASE_URL" --strict
        working-directory: site
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site/dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
