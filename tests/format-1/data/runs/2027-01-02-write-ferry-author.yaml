date: 2027-01-02
kind: authoring
operator: author
model: example/model-one
served_model: model-one
