# The second stage of `--model lstm`. As it ships, it is this stage's result; from the first
# stage's weights in popnet/starter/lstm, the same corpus makes it again.
output: runs/starter-lstm
epochs: 1
plan_share: 0.7
learning_rate: 2.0e-3
seed: 1
validate_every: 450
patience: 5
save_half: true
