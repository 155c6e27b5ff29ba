"""BERTScore for three systems against one set of references, beside three calls of `bert-score`.

Both sides have their model loaded before the clock starts. Real songs stand in for the systems'
texts, and all fit in 512 tokens, since the package would drop the rest.
"""

import time

import bert_score
import torch
from measuring import arguments
from transformers import AutoTokenizer

from popnet import read_songs
from popnet.cores import allowed_cores
from popnet.evaluation.bertscore import MODELS, BERTScorer
from popnet.hub.saved import find_model

if __name__ == "__main__":
    options = arguments(__doc__, model="roberta-large", songs=16)
    torch.set_num_threads(allowed_cores())
    folder = str(find_model(MODELS[options.model].repo_id).folder)
    package = bert_score.BERTScorer(folder, MODELS[options.model].layer)
    package._tokenizer = tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    texts = ("\n".join(song.lines) for song in read_songs(options.data)[: 20 * options.songs])
    short = [text for text in texts if len(tokenizer.encode(text)) <= 512]
    references, *systems = (short[part::4][: options.songs] for part in range(4))
    BERTScorer(options.model).f1(["warm"], ["up"])

    started, scorer = time.perf_counter(), BERTScorer(options.model)
    ours = [scorer.f1(system, references)[0] for system in systems]
    middle = time.perf_counter()
    theirs = [package.score(system, references)[2] for system in systems]
    seconds, their_seconds = middle - started, time.perf_counter() - middle
    difference = (torch.tensor(ours) - torch.stack(theirs)).abs().max()
    print(
        f"{seconds:.1f} s against {their_seconds:.1f} s, {their_seconds / seconds:.1f} times as "
        f"fast; the largest difference is {difference:.1e}"
    )
