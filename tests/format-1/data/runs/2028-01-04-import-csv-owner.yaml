date: 2028-01-04
kind: import
operator: owner
