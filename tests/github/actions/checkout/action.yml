name: checkout
description: Clones from the stand-in, and stores no credentials.
inputs:
  ref: {description: "A branch, a ref or a commit.", default: ""}
  fetch-depth: {description: 0 for all history., default: "1"}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        DEPTH: ${{ inputs.fetch-depth }}
      run: sh "$GITHUB_ACTION_PATH/checkout.sh" "$REF" "$DEPTH"
