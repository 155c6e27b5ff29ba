# The first stage of `--model lstm`. Give it a large corpus with --data.
from_scratch: true
output: runs/starter-1-lstm
max_minutes: 33
plan_share: 0.25
validate_every: 300
patience: 3
save_half: true
