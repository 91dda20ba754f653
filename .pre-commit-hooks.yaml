- id: onrecord
  name: onrecord check
  entry: onrecord check --staged
  language: python
  pass_filenames: false
  files: ^data/
