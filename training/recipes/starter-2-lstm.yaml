# The second stage of `--model lstm`, which takes the first to two epochs in all.
# Give it the same corpus with --data.
base_model: runs/starter-1-lstm
output: runs/starter-2-lstm
max_steps: 505
plan_share: 0.25
learning_rate: 5.0e-4
seed: 1
validate_every: 600
save_half: true
