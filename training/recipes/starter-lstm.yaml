# The model that ships as `--model lstm`. Give it a large corpus with --data.
from_scratch: true
output: runs/starter-lstm
epochs: 2
validate_every: 500
patience: 3
save_half: true
