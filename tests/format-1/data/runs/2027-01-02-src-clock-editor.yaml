date: 2027-01-02
kind: verification
operator: editor
