"""The words that a line may end on."""

from popnet.composing.blueprint import MAX_SYLLABLES, Blueprint, Slot
from popnet.composing.lexicon import Lexicon, can_end_line
from popnet.text.pronunciation import in_dictionary
from popnet.text.rhyme import last_word, rhymes


class Endings:
    """`tokens` holds those that are one token, from which a line's last word is planned."""

    def __init__(
        self, lexicon: Lexicon, blueprint: Blueprint, slot: Slot, rhyme: bool, perfect: bool
    ) -> None:
        self._lexicon = lexicon
        partners = blueprint.partners(slot) if rhyme else []
        self.near = not (slot.rhyme and perfect) or slot.rhyme.near
        # A hook that is still to come will end on the title, so its partners rhyme with that.
        self._sounds = [last_word(partner.text) for partner in partners if partner.text] or [
            last_word(partner.hook) for partner in partners if partner.hook
        ]
        self.opens_rhyme = bool(partners) and not self._sounds
        self.closes_rhyme = bool(self._sounds)
        self._partners = len(partners)

        tokens = lexicon.endings.copy()
        for word in self._sounds:
            tokens &= lexicon.rhyming(word, self.near)
        if self.opens_rhyme:
            tokens &= lexicon.company[self.near] > len(partners) + 1
        if not self._sounds:  # a new sound, or the scheme would not be the one that was planned
            part = next(part for part in blueprint.parts if slot in part.slots)
            for other in part.slots:
                if other.text and other.rhyme:
                    tokens &= ~lexicon.rhyming(last_word(other.text), near=False)
        used = (last_word(text) for s in blueprint.slots for text in (s.text, s.hook, s.replaces))
        fresh = tokens.copy()
        fresh[lexicon.tokens_of(used)] = False
        self.tokens = fresh if fresh.any() else tokens
        self.shortest = int(lexicon.syllables[self.tokens].min(initial=MAX_SYLLABLES))
        self.perfect_tokens = lexicon.rhyming("".join(self._sounds[:1]), near=False)

    def hold(self, word: str) -> bool:
        token = self._lexicon.words.get(word)
        if token is not None and self._lexicon.endings[token]:
            return bool(self.tokens[token])
        is_free = not (self.closes_rhyme or self.opens_rhyme)
        return (is_free or (token is None and in_dictionary(word))) and self.suit(word)

    def suit(self, word: str) -> bool:
        """By its sound alone, whether or not the song has used it."""
        if self.opens_rhyme and self._lexicon.common_rhymes(word, self.near) <= self._partners:
            return False
        return can_end_line(word) and all(rhymes(word, other, self.near) for other in self._sounds)
