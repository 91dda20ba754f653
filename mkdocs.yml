# The manual in docs/. A ledger's own site is built by `onrecord build`, from site/.
site_name: onrecord
# MkDocs empties its output folder, which by default is site/. Here that holds sources.
site_dir: build/manual
theme:
  name: material
  font: false
exclude_docs: "*.py"
