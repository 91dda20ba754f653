name: upload-pages-artifact
description: Keeps the site for a later job, without its hidden files.
inputs:
  path: {description: The site's folder., default: _site/}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SITE: ${{ inputs.path }}
      run: tar --create --dereference --exclude='.[^/]*' --directory "$SITE" --file "$STAND_IN_ARTIFACT" .
