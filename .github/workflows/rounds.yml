# Settles what has closed and opens the next round, in a pull request that the ordinary check judges.
# It does nothing until the secrets ONRECORD_KEY and ONRECORD_TOKEN are set.
name: Rounds

on:
  schedule:
    - cron: "41 */3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: rounds

jobs:
  play:
    name: play
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: onrecord # limit it to main, and no other branch can read its secrets
    env:
      CONFIGURED: ${{ secrets.ONRECORD_KEY != '' && secrets.ONRECORD_TOKEN != '' }}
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
      - name: Install the validator
        if: env.CONFIGURED == 'true'
        run: |
          grep -q "^[^#]" .github/validator.txt || { echo "::error::Pin the validator with onrecord refresh --validator SOURCE."; exit 2; }
          python -I -m pip install --requirement .github/validator.txt
      - name: Settle, open and submit
        if: env.CONFIGURED == 'true'
        env:
          GH_TOKEN: ${{ secrets.ONRECORD_TOKEN }}
          ONRECORD_KEY: ${{ secrets.ONRECORD_KEY }}
          ONRECORD_MODEL_URL: ${{ vars.ONRECORD_MODEL_URL }}
          ONRECORD_MODEL: ${{ vars.ONRECORD_MODEL }}
          ONRECORD_MODEL_KEY: ${{ secrets.ONRECORD_MODEL_KEY }}
          ONRECORD_FALLBACK_URL: ${{ vars.ONRECORD_FALLBACK_URL }}
          ONRECORD_FALLBACK_MODEL: ${{ vars.ONRECORD_FALLBACK_MODEL }}
          ONRECORD_FALLBACK_KEY: ${{ secrets.ONRECORD_FALLBACK_KEY }}
        run: |
          branch=onrecord-rounds
          # A round opens an hour after it is sealed, and can then never merge, so an older pull request is redone.
          waiting=$(gh pr list --head "$branch" --json isCrossRepository,createdAt \
            --jq '.[] | select(.isCrossRepository | not) | if now - (.createdAt | fromdate) > 3600 then "stale" else "fresh" end')
          if [ "$waiting" = fresh ]; then
            echo "The last pull request has yet to merge."
            exit 0
          elif [ "$waiting" = stale ]; then
            echo "::warning::The last pull request did not merge in time, and is replaced."
            gh pr close "$branch"
          fi
          ONRECORD_OPERATOR=$(gh api user --jq .login)
          export ONRECORD_OPERATOR
          # Neither failure should hold up the other's work.
          status=0
          python -I -m onrecord round settle || status=$?
          python -I -m onrecord round open --if-idle --new-issue || status=$?
          git add --all
          if ! git diff --cached --quiet; then
            git switch --quiet --create "$branch"
            git -c user.name=onrecord -c user.email=onrecord@users.noreply.github.com commit --quiet -m "Play the rounds"
            git -c credential.helper='!gh auth git-credential' push --quiet --force origin "$branch"
            gh pr create --base main --head "$branch" --title "Play the rounds" --body "Opened by the Rounds workflow."
            gh pr merge "$branch" --auto --squash
          fi
          exit "$status"
