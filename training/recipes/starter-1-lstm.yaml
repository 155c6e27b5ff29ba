# The model that ships as `--model lstm`. Give it a large corpus with --data.
from_scratch: true
output: runs/starter-lstm
max_minutes: 33
validate_every: 300
patience: 3
save_half: true
