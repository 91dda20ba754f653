date: 2028-01-02
kind: verification
operator: author
