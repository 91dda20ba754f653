# Settles what has closed and opens the next round. It does nothing until `onrecord github setup --rounds`
# has stored the ledger's key.
name: Rounds

on:
  schedule:
    - cron: "41 */3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: rounds

jobs:
  play:
    name: play
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: onrecord # only main can read its secrets
    permissions:
      actions: write # to start Publish
      contents: write # to push, where there is no deploy key
      issues: write # to open the issue that takes the ballots
    env:
      CONFIGURED: ${{ secrets.ONRECORD_KEY != '' }}
    steps:
      - if: env.CONFIGURED == 'true'
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: main
          fetch-depth: 0
          persist-credentials: false
      - if: env.CONFIGURED == 'true'
        uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - if: env.CONFIGURED == 'true'
        name: Install the validator
        run: python -I -m pip install --requirement .github/validator.txt
      - if: env.CONFIGURED == 'true'
        name: Settle and open
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ONRECORD_DEPLOY_KEY: ${{ secrets.ONRECORD_DEPLOY_KEY }}
          ONRECORD_TOKEN: ${{ secrets.ONRECORD_TOKEN }}
          ONRECORD_KEY: ${{ secrets.ONRECORD_KEY }}
          ONRECORD_MODEL_URL: ${{ secrets.ONRECORD_MODEL_URL || vars.ONRECORD_MODEL_URL }}
          ONRECORD_MODEL: ${{ secrets.ONRECORD_MODEL || vars.ONRECORD_MODEL }}
          ONRECORD_MODEL_KEY: ${{ secrets.ONRECORD_MODEL_KEY }}
          ONRECORD_FALLBACK_URL: ${{ secrets.ONRECORD_FALLBACK_URL || vars.ONRECORD_FALLBACK_URL }}
          ONRECORD_FALLBACK_MODEL: ${{ secrets.ONRECORD_FALLBACK_MODEL || vars.ONRECORD_FALLBACK_MODEL }}
          ONRECORD_FALLBACK_KEY: ${{ secrets.ONRECORD_FALLBACK_KEY }}
        run: python -I -m onrecord github play
