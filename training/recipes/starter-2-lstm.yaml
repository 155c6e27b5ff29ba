# The second stage of `--model lstm`. Give it the same corpus with --data.
base_model: runs/starter-1-lstm
output: runs/starter-lstm
max_steps: 600
plan_share: 0.7
learning_rate: 1.0e-3
seed: 1
validate_every: 300
patience: 5
save_half: true
