# PopNet (Ah Chuen, Lee and Wu, 2021), sections 4.1 and 4.3.1. It has one model a task, so run
# this three times, each with its own --task and --output.
artists: [paper]
songs_per_artist: 20
task: song
output: runs/paper-gpt2
base_model: gpt2
lora: false
sampled_softmax: false
dropout: 0.1
header: false
references: false
plan_share: 0
# The paper ran all 300, and its model memorised the songs. This stops when validation does.
epochs: 300
# The paper gives neither its split nor its learning rate; 5e-5 is the default of `Trainer`.
validation_share: 0.1
test_share: 0.1
learning_rate: 5.0e-5
