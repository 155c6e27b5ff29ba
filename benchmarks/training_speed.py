"""Real tokens a second in training, beside the usual way of doing the same.

Each contender has a process to itself, for its peak memory. All read the same examples, and the
first steps are left out as warm-up.
"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator

from measuring import arguments, run_process

from popnet.train.settings import GPT2Settings, LSTMSettings, Settings

PAIRS = {
    "GPT-2, LoRA": ("popnet-lora", "trainer-lora"),
    "GPT-2, all weights": ("popnet-full", "trainer-full"),
    "LSTM": ("popnet-lstm", "plain-lstm-padded", "plain-lstm-sorted"),
}
WARM_UP_SECONDS = 5


def contend(name: str, data: str, seconds: float) -> float:
    import training_peers

    from popnet.train.examples import epoch_lessons
    from popnet.train.hardware import start_accelerator
    from popnet.train.loop import TrainingLoop
    from popnet.train.run import make_learner
    from popnet.train.songs import training_songs

    settings: Settings = GPT2Settings(data=(data,), base_model="gpt2", lora=name.endswith("lora"))
    if "lstm" in name:
        settings = LSTMSettings(data=(data,), from_scratch=True)
    songs = training_songs(settings)[0][: 3000 if "lstm" in name else 300]
    accelerator = start_accelerator(settings)
    marks: list[tuple[float, int]] = []

    def step_ended(tokens: int) -> bool:
        """Whether time is up."""
        marks.append((time.perf_counter(), tokens))
        return marks[-1][0] - marks[0][0] > WARM_UP_SECONDS + seconds

    def steps_of_popnet() -> Iterator[int]:
        loop = TrainingLoop(accelerator, make_learner(accelerator, settings, songs), settings)
        for batches in loop.steps(songs):
            loop.step(batches)
            yield sum(len(example) for batch in batches for example in batch)

    lessons = epoch_lessons(songs, settings.tasks, settings.plan_share, random.Random("0 0"))
    bf16 = accelerator.mixed_precision == "bf16"
    if name.startswith("popnet"):
        any(map(step_ended, steps_of_popnet()))
    elif "lstm" in name:
        learner = make_learner(accelerator, settings, songs)
        examples = learner.make_examples(lessons)
        any(
            map(
                step_ended,
                training_peers.plain_lstm(learner.model, examples, "sorted" in name, bf16),
            )
        )
    else:
        with tempfile.TemporaryDirectory() as folder:
            training_peers.trainer(lessons, name.endswith("lora"), bf16, folder, step_ended)
    timed = [mark for mark in marks if mark[0] - marks[0][0] >= WARM_UP_SECONDS]
    return sum(tokens for _, tokens in timed[1:]) / (timed[-1][0] - timed[0][0])


if __name__ == "__main__":
    options = arguments(__doc__, seconds=25.0, contender="")
    if options.contender:
        print(contend(options.contender, options.data, options.seconds))
        sys.exit()
    for title, names in PAIRS.items():
        print(title)
        speeds = []
        for name in names:
            flags = ("--contender", name, "--seconds", options.seconds)
            done = run_process(sys.executable, __file__, options.data, *flags)
            speeds.append(float(done.output.split()[-1]))
            ratio = f"popnet is {speeds[0] / speeds[-1]:.2f} times as fast" * (len(speeds) > 1)
            print(
                f"  {name:18}{speeds[-1]:8,.0f} tokens/s{done.peak_mb:8,.0f} MB  {ratio}",
                flush=True,
            )
