"""The fast path's perplexity against fp32 torch on test songs, over the same vocabulary."""

import numpy as np
import torch
from measuring import arguments
from scipy.special import log_softmax

from popnet import read_songs
from popnet.corpus.splits import split_songs
from popnet.hub.engines import open_engine
from popnet.hub.saved import find_model
from popnet.hub.weights import load_model
from popnet.models.prompt import Prompt
from popnet.writer import name_tokens


@torch.no_grad()
def compare(name: str, songs: list, scored_songs: int) -> None:
    saved = find_model(name)
    engine, model, vocabulary = open_engine(saved), load_model(saved), saved.vocabulary()
    layout, kept = (
        saved.info.prompt_format,
        set(saved.lyric_tokens() or range(model.config.vocab_size)),
    )
    fast, reference, unwritable, total = [], [], 0, 0
    for number, song in enumerate(songs):
        prompt = Prompt(song.title, "song")
        source, own = (
            vocabulary.encode(layout.source(prompt, saved.is_lstm)),
            name_tokens(prompt.title, vocabulary),
        )
        target = [*vocabulary.encode(layout.target(song.sections)), vocabulary.end_id]
        unwritable += sum(token not in kept and token not in own for token in target)
        total += len(target)
        if number >= scored_songs:
            continue
        target = target[: engine.context_tokens - len(source)]
        if saved.is_lstm:
            logits = model(torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        else:
            logits = model(torch.tensor([source + target])).logits[0, len(source) - 1 : -1]
        cursor = engine.start(source, own)
        scored = np.flatnonzero(np.isfinite(cursor.logits[0]))
        for token, exact in zip(target, logits.numpy(), strict=True):
            if np.isfinite(cursor.logits[0, token]):
                place = scored.searchsorted(token)
                fast.append(-log_softmax(cursor.logits[0, scored])[place])
                reference.append(-log_softmax(exact[scored])[place])
            cursor.feed([[token]])
    ours, theirs = np.exp(np.mean(fast)), np.exp(np.mean(reference))
    print(
        f"{name}: {ours:.3f} against {theirs:.3f} ({ours / theirs - 1:+.2%}) "
        f"on {len(fast):,} tokens; {len(kept):,} scored, "
        f"which miss {unwritable / total:.2%} of {total:,}",
        flush=True,
    )


if __name__ == "__main__":
    options = arguments(__doc__, models="gpt2,baseline,lstm", split="test", songs=30)
    held_out = split_songs(read_songs(options.data))[options.split]
    for name in options.models.split(","):
        compare(name, held_out, options.songs)
