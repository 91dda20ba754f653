name: hider
kind: person
operator: hider
