statement: 'Ask [address removed]?: Red'
starts: 2024-03-05
resolve_by: 2024-04-01
run: 2027-05-01-import-csv-importer
resolution:
  outcome: refuted
  run: 2027-05-01-import-csv-importer
