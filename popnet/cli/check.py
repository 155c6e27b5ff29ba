"""popnet check"""

import json
from argparse import ArgumentParser, Namespace

from popnet.corpus.drafts import read_draft, read_draft_records
from popnet.errors import PopNetError
from popnet.hub.saved import find_model
from popnet.text.copies import LIMITS, NO_FINGERPRINTS, Span, copied_passages, distinct_texts


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=["-"], metavar="FILE", help="default: standard input")
    add("--model", default="gpt2", help="whose training lyrics to check against")
    add("--revision", help="of a model on the Hub")
    add("--json", action="store_true", help="print each song's passages as a line of JSON")


def run(arguments: Namespace) -> None:
    fingerprints = find_model(arguments.model, arguments.revision).fingerprints()
    if fingerprints is None:
        raise PopNetError(NO_FINGERPRINTS)
    for record in (record for name in arguments.files for record in read_draft_records(name)):
        lines = read_draft(record.lyrics).lines if record.lyrics.strip() else []
        passages = copied_passages(lines, fingerprints)
        texts = distinct_texts(lines, passages)
        if arguments.json:
            print(json.dumps({"title": record.title, "copied": texts}))
            continue
        found = f"{len(texts) or 'no'} passage{'s' * (len(texts) > 1)}"
        print(f"{record.title}: {found} from the training lyrics.")
        for line in _marked(lines, [span for passage in passages for span in passage]):
            print(line)
    if not arguments.json:
        print(f"\n{LIMITS}")


def _marked(lines: list[str], spans: list[Span]) -> list[str]:
    marked: dict[int, str] = {}
    for index, start, end in reversed(spans):
        line = marked.get(index, lines[index])
        marked[index] = f"{line[:start]}>>{line[start:end]}<<{line[end:]}"
    return [f"{index + 1:5}  {line}" for index, line in sorted(marked.items())]
