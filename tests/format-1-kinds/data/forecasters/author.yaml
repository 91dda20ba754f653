name: author
kind: person
operator: author
