date: 2027-05-01
kind: import
operator: importer
