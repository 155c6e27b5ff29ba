# The first stage of `--model gpt2`. Give it a large corpus with --data.
base_model: gpt2
output: runs/starter-1-gpt2
epochs: 1
plan_share: 0.25
max_steps: 1300
learning_rate: 1.5e-3
validate_every: 350
max_validation_songs: 60
patience: 5
save_half: true
