# The fixed half of a ledger site's configuration; `onrecord build` adds its name and address.
# No plugin and no hook, so that Zensical builds the same pages.
docs_dir: pages
site_dir: out
theme:
  name: material
  custom_dir: theme
  font: false
  favicon: assets/icon.svg
plugins: []
extra_css: [assets/site.css]
# Pages in the navigation cost quadratic time, so the theme's header links the sections instead.
nav: [index.md]
validation:
  nav:
    omitted_files: ignore
