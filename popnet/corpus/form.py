"""Label the stanzas that came without a label: above all, find the chorus."""

from collections import Counter
from itertools import groupby, pairwise

from popnet.corpus.titles import title_key
from popnet.song import Section
from popnet.text.repeats import WordPairs, word_pairs
from popnet.text.words import match_key

_MIN_LIKENESS = 0.5
_MIN_LINES_TO_DIVIDE = 12


def infer_form(title: str, sections: list[Section]) -> tuple[Section, ...]:
    """Labels that the song has are kept. A section without lines is a "repeat chorus"."""
    if len(sections) == 1 and not sections[0].label:
        sections = _divide(sections[0])
    sung = [section for section in sections if section.lines]
    if not all(section.label for section in sung):
        recalled = any(s.label == "Chorus" and not s.lines for s in sections)
        sung = _label(title_key(title), sung, recalled)
    remaining = iter(sung)
    latest: dict[str, Section] = {}
    song = []
    for section in sections:
        if section.lines:
            section = next(remaining)
            latest[section.label] = section
        if section.label in latest:
            song.append(latest[section.label])
    return tuple(song)


def _divide(block: Section) -> list[Section]:
    """Break a song that has no stanza breaks where runs of returning lines start and end."""
    if len(block.lines) < _MIN_LINES_TO_DIVIDE:
        return [block]
    keys = [match_key(line) for line in block.lines]
    couplets = list(pairwise(keys))
    counts = Counter(couplets)
    returning = {
        index + offset
        for index, couplet in enumerate(couplets)
        if counts[couplet] > 1
        for offset in (0, 1)
    }
    runs = groupby(enumerate(block.lines), lambda numbered: numbered[0] in returning)
    return [Section("", tuple(line for _, line in run)) for _, run in runs]


def _label(hook: str, sections: list[Section], chorus_is_recalled: bool) -> list[Section]:
    families = _families(sections)
    labels = [section.label for section in sections]
    for family in families:
        known = next((labels[index] for index in family if labels[index]), "")
        for index in family:
            labels[index] = labels[index] or known

    unnamed = [family for family in families if not labels[family[0]]]
    returning = [family for family in unnamed if len(family) > 1]
    candidates = returning or (unnamed if chorus_is_recalled else [])
    if candidates and "Chorus" not in labels:
        for index in max(candidates, key=lambda family: _chorus_score(hook, sections, family)):
            labels[index] = "Chorus"

    choruses = {index for index, label in enumerate(labels) if label == "Chorus"}
    for family in returning:
        for label, step in (("Pre-Chorus", 1), ("Post-Chorus", -1)):
            beside_chorus = sum(index + step in choruses for index in family) > 1
            if beside_chorus and family[0] > 0 and not labels[family[0]]:
                for index in family:
                    labels[index] = label
    return [Section(label or "Verse", s.lines) for label, s in zip(labels, sections, strict=True)]


def _families(sections: list[Section]) -> list[list[int]]:
    """Indices of sections that are versions of one another."""
    families: list[tuple[WordPairs, list[int]]] = []
    for index, pairs in enumerate(map(word_pairs, sections)):
        for first, members in families:
            if 2 * len(pairs & first) >= _MIN_LIKENESS * (len(pairs) + len(first)):
                members.append(index)
                break
        else:
            families.append((pairs, [index]))
    return [members for _, members in families]


def _chorus_score(hook: str, sections: list[Section], family: list[int]) -> float:
    """A chorus returns often, sings the title, is more than a tag, and seldom opens the song."""
    lines = sections[family[0]].lines
    sings_title = bool(hook) and hook in match_key(" ".join(lines))
    return len(family) + 1.5 * sings_title + min(len(set(lines)), 6) / 2 - 0.5 * (family[0] == 0)
