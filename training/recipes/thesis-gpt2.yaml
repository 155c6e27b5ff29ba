# Lau (2021), section 4.3: whole country-pop songs without their titles, split 90 to 10.
genres: [country-pop]
validation_share: 0.1
test_share: 0
task: song
output: runs/thesis-gpt2
base_model: gpt2
lora: false
sampled_softmax: false
titles: false
header: false
references: false
plan_share: 0
# "A couple hours of training", in the thesis.
max_minutes: 120
