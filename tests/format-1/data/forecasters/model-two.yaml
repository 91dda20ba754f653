name: example/model-two
kind: agent
operator: lab
model: example/model-two
