date: 2027-01-05
kind: authoring
operator: owner
