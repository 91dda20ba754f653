statement: "\e[31mRain\e[0m"
tags:
  - "\e[2mwet"
run: 2027-05-01-import-csv-importer
resolution:
  outcome: confirmed
  run: 2027-05-01-import-csv-importer
