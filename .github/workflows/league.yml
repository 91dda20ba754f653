# Has the ledger's models forecast every open bet, and reveals their seals that are due. It does nothing
# until `onrecord github setup --league` has stored the models' names.
name: League

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: league

jobs:
  forecast:
    name: forecast
    runs-on: ubuntu-latest
    timeout-minutes: 180
    environment: onrecord # only main can read its secrets
    permissions:
      actions: write # to start Publish
      contents: write # to push, where there is no deploy key
    env:
      CONFIGURED: ${{ (secrets.ONRECORD_LEAGUE || vars.ONRECORD_LEAGUE) != '' }}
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
        name: Reveal and forecast
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ONRECORD_DEPLOY_KEY: ${{ secrets.ONRECORD_DEPLOY_KEY }}
          ONRECORD_TOKEN: ${{ secrets.ONRECORD_TOKEN }}
          ONRECORD_KEY: ${{ secrets.ONRECORD_KEY }}
          ONRECORD_MODEL_URL: ${{ secrets.ONRECORD_MODEL_URL || vars.ONRECORD_MODEL_URL }}
          ONRECORD_LEAGUE: ${{ secrets.ONRECORD_LEAGUE || vars.ONRECORD_LEAGUE }}
          ONRECORD_LEAGUE_OPTIONS: ${{ secrets.ONRECORD_LEAGUE_OPTIONS || vars.ONRECORD_LEAGUE_OPTIONS }}
          ONRECORD_MODEL_KEY: ${{ secrets.ONRECORD_MODEL_KEY }}
          ONRECORD_SEARXNG_URL: ${{ secrets.ONRECORD_SEARXNG_URL }}
          ONRECORD_TAVILY_KEY: ${{ secrets.ONRECORD_TAVILY_KEY }}
          ONRECORD_BRAVE_KEY: ${{ secrets.ONRECORD_BRAVE_KEY }}
          ONRECORD_SERPER_KEY: ${{ secrets.ONRECORD_SERPER_KEY }}
        run: python -I -m onrecord github league
