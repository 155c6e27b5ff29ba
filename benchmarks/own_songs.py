"""How much tuning on one writer's songs helps on others of theirs, and how long it takes.

Songs that share text with `--seen`, the starter's training corpus, are left out first.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from measuring import arguments, run_process

from popnet import read_songs
from popnet.corpus.duplicates import find_duplicates
from popnet.corpus.splits import split_songs

if __name__ == "__main__":
    options = arguments(__doc__, seen="", genre="", sizes="30,50,100", test_songs=20)
    seen = split_songs(read_songs(options.seen))["train"] if options.seen else []
    catalogue = [song for song in read_songs(options.data) if options.genre in ("", song.genre)]
    copies = find_duplicates(seen + catalogue)
    songs = [song for index, song in enumerate(catalogue, len(seen)) if index not in copies]
    random.Random(0).shuffle(songs)
    test, songs = songs[: options.test_songs], songs[options.test_songs :]
    print(f"{len(songs)} unseen songs to tune on, and {len(test)} to test on")

    launch = (Path(sys.executable).with_name("accelerate"), "launch", "training/finetune_gpt2.py")
    with tempfile.TemporaryDirectory() as name:
        models = {}
        for size in map(int, options.sizes.split(",")):
            source, models[size] = Path(name, f"{size}.json"), Path(name, f"model-{size}")
            rows = [{"title": s.title, "artist": s.artist, "lyrics": s.text} for s in songs[:size]]
            source.write_text(json.dumps(rows))
            done = run_process(*launch, "--data", source, "--output", models[size])
            said = [line for line in done.output.split("\n") if line.startswith(("Stopped", "On "))]
            print(
                f"{len(rows)} songs: {done.seconds:.0f} s, {done.peak_mb:,.0f} MB.",
                *said,
                flush=True,
            )

        from popnet.evaluation.bits_per_byte import bits_per_byte
        from popnet.hub.saved import find_model

        before = bits_per_byte(find_model("gpt2"), test)["all"]
        for size, model in models.items():
            after = bits_per_byte(find_model(model), test)["all"]
            print(
                f"{size} songs: {before:.3f} to {after:.3f} bits a byte ({after / before - 1:+.1%})"
            )
