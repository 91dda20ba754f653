date: 2027-01-02
kind: authoring
operator: owner
