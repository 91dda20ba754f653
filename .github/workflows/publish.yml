# Prints the seals, stamps what is new, and publishes the site. The daily run keeps statuses current, and
# catches up on stamps.
name: Publish

on:
  push:
    branches: [main]
  schedule:
    - cron: "23 4 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: publish

jobs:
  build:
    name: build
    runs-on: ubuntu-latest
    timeout-minutes: 60
    environment: onrecord # limit it to main, and no other branch can read its secrets
    permissions:
      contents: write # to store the checkpoint
    outputs:
      audit: ${{ steps.audit.outcome }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: main
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install the validator
        run: |
          grep -q "^[^#]" .github/validator.txt || { echo "::error::Pin the validator with onrecord refresh --validator SOURCE."; exit 2; }
          python -I -m pip install --requirement .github/validator.txt
      - name: Print the seals
        run: python -I -m onrecord seals
      # A checkpoint that main does not hold must not reach the site, where a reader could keep it.
      - name: Make a checkpoint
        env:
          GH_TOKEN: ${{ secrets.ONRECORD_TOKEN || github.token }}
        run: |
          if ! latest=$(python -I -m onrecord checkpoint); then
            echo "::warning::Nothing was stamped. The next run will catch up."
            exit 0
          fi
          git add checkpoints
          if ! git diff --cached --quiet; then
            git -c user.name=onrecord -c user.email=onrecord@users.noreply.github.com commit --quiet -m "Add a checkpoint"
            if ! git -c credential.helper='!gh auth git-credential' push --quiet origin HEAD:main; then
              git reset --quiet --hard HEAD^
              echo "::warning::The checkpoint could not be pushed to main. ONRECORD_TOKEN must be allowed to."
              exit 0
            fi
          fi
          echo "$latest"
      # Readers should see a violation, so it fails this workflow only once the site is out.
      - name: Audit the history, and check the ledger
        id: audit
        continue-on-error: true
        run: |
          python -I -m onrecord audit
          python -I -m onrecord check
      - name: Build the site
        run: python -I -m onrecord build --show-faults --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: ${{ runner.temp }}/site

  deploy:
    name: deploy
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write # to publish
      id-token: write # Pages asks where the deployment comes from
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
      - name: Fail if the audit did
        env:
          AUDIT: ${{ needs.build.outputs.audit }}
        run: test "$AUDIT" = success
