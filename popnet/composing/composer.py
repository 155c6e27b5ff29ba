"""Fill a blueprint: for each line, batches of tries until one reads well, and the best kept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from popnet.composing.blueprint import Slot
from popnet.composing.reading import Reading
from popnet.composing.tries import Demands, Tries
from popnet.errors import NoWordsError
from popnet.text.pronunciation import in_dictionary
from popnet.text.rhyme import last_word
from popnet.text.words import split_words

MAX_CANDIDATES = 32
DEFAULT_CANDIDATES = 5
_BATCHES, _BATCHES_IF_ASKED = 2, 5
# When no line meets them all, demands are given up in this order, and the draft says so.
_RETREATS = (Demands(), Demands(False), Demands(False, False), Demands(False, False, False))


@dataclass(frozen=True)
class Composer:
    tries: Tries

    def compose(self) -> Iterator[None]:
        """Yields after each line."""
        for slot in self.tries.blueprint.slots:
            if not slot.text:
                slot.text = self.best_lines(slot, 1)[0]
                yield

    def best_lines(self, slot: Slot, count: int) -> list[str]:
        """Best first, each on a last word of its own if it can be. It may find under `count`."""
        blueprint, taste = self.tries.blueprint, self.tries.taste
        batches = (_BATCHES_IF_ASKED if slot.is_asked or slot.hook else _BATCHES) + count - 1
        found: dict[str, Reading] = {}
        for demands in _RETREATS:
            for turn in range(batches):
                # A rhyme that nobody asked for is not worth a bad line, so a free one competes.
                eased = demands if slot.is_asked or turn == 0 else replace(demands, rhyme=False)
                found |= self.tries.batch(slot, eased, turn, partial(self._stands, slot, demands))
                best = _varied(taste.ranked(found, slot, blueprint))[:count]
                easy = {last_word(line) for line in best if taste.reads_easily(found[line], slot)}
                # A hook is tried both ways: closing its line, and opening it.
                if len(easy) == count and (turn or not slot.hook):
                    break
            if best:
                return best
        raise NoWordsError(
            f"The model found nothing that it may write for line {blueprint.sung.index(slot) + 1}; "
            "try another seed, or fewer words to avoid."
        )

    def _stands(self, slot: Slot, demands: Demands, line: str) -> bool:
        blueprint, words = self.tries.blueprint, split_words(line)
        others = [slot.replaces, *(other.text for other in blueprint.slots if not slot.hook)]
        if any(words == split_words(other) for other in others):
            return False
        own = split_words(slot.hook or slot.opening)
        guessed = (word for word in words if not (in_dictionary(word) or word in own))
        if slot.syllables and demands.count and any(guessed):
            return False
        # A line that returns has other neighbours each time.
        for place in (place for place, other in enumerate(blueprint.sung) if other is slot):
            before, after = blueprint.text_beside(place, line)
            if self.tries.guard.copies_across(before, line, after):
                return False
        return True


def _varied(ranked: list[str]) -> list[str]:
    """The best line for each last word comes before all second bests."""
    leaders = {last_word(line): line for line in reversed(ranked)}.values()
    return sorted(ranked, key=lambda line: line not in leaders)
