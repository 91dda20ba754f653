name: setup-python
description: Puts the test's own Python first on the path.
runs:
  using: composite
  steps:
    - shell: bash
      run: echo "${STAND_IN_PYTHON:?set hub.python to a folder}" >> "$GITHUB_PATH"
