date: 2026-12-25
kind: authoring
operator: onrecord-maintainers
model: anthropic/claude
note: >-
  A model wrote these bets and the first round from what it had learnt in training. It looked nothing up,
  so a figure in a thesis may be out of date.
