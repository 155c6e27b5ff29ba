# PopNet (Ah Chuen, Lee and Wu, 2021), sections 4.1 and 4.3.2. It has one model a task, so run
# this three times, each with its own --task and --output. For lines, add --batch-tokens 256.
artists: [paper]
songs_per_artist: 20
task: song
output: runs/paper-lstm
from_scratch: true
header: false
references: false
plan_share: 0
# The best of the paper's search.
dropout: 0.1
max_steps: 1000
# The paper gives none of these.
epochs: 300
validation_share: 0.1
test_share: 0.1
embedding_size: 256
hidden_size: 256
