# Answers the issue forms, judges each open pull request against main as it is now, and lands forecasts.
# It runs only main's code, and reads a pull request only as git objects. No run reads its own event: each
# looks at all that is open, so one that is cancelled or fails loses nothing.
name: Requests

on: # zizmor: ignore[dangerous-triggers] nothing from the run that starts this one is read
  issues:
    types: [opened, edited]
  workflow_run:
    workflows: [Pull request]
    types: [requested, completed]
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: requests

jobs:
  attend:
    name: attend
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: onrecord # only main can read its secrets
    permissions:
      actions: write # to read when each run was created, and to start Publish
      contents: write # to push, where there is no deploy key
      issues: write # to reply
      pages: read # to link to the site
      pull-requests: write # to open one for a reviewer
      statuses: write # to give the verdict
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
        run: python -I -m pip install --requirement .github/validator.txt
      - name: Answer, judge and land
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ONRECORD_DEPLOY_KEY: ${{ secrets.ONRECORD_DEPLOY_KEY }}
          ONRECORD_TOKEN: ${{ secrets.ONRECORD_TOKEN }}
        run: python -I -m onrecord github attend
