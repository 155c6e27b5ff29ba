# The second stage of `--model gpt2`: it takes the first stage to two epochs in all, with most
# lines planned, as they are when PopNet writes. Give it the same corpus with --data.
base_model: runs/starter-1-gpt2
output: runs/starter-2-gpt2
epochs: 2
max_steps: 3600
plan_share: 0.7
learning_rate: 1.0e-3
seed: 1
validate_every: 600
max_validation_songs: 60
patience: 10
save_half: true
