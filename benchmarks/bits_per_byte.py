"""Bits per byte on the test songs, repeated sections aside."""

from measuring import arguments

from popnet import read_songs
from popnet.corpus.splits import split_songs
from popnet.evaluation.bits_per_byte import bits_per_byte
from popnet.hub.saved import find_model

if __name__ == "__main__":
    options = arguments(__doc__, models="baseline,gpt2,lstm", split="test", songs=10**6)
    songs = split_songs(read_songs(options.data))[options.split][: options.songs]
    print(f"{len(songs)} {options.split} songs")
    first: dict[str, float] = {}
    for name in options.models.split(","):
        bits = bits_per_byte(find_model(name), songs)
        first = first or bits
        print(
            name, *(f"{p}: {bits[p]:.3f} ({bits[p] / first[p] - 1:+.1%})" for p in bits), flush=True
        )
