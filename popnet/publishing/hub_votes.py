"""Keep a copy of the votes in a Hub dataset, since a Space loses its disk at each restart."""

import json
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitInfo, CommitScheduler

from popnet.downloads import download
from popnet.errors import PopNetError
from popnet.evaluation.votes import Vote, Votes
from popnet.hub.upload import Repo, check_access, create, hub_errors
from popnet.storage import check_stamp, stamp

_MINUTES_BETWEEN_COMMITS = 2


@contextmanager
def kept_on_hub(votes: Votes, repo_id: str) -> Iterator[None]:
    """Takes in the dataset's votes, then sends it new ones at intervals and at the end."""
    repo = Repo(repo_id, "dataset")
    check_access(repo)
    create(repo)
    files = download(repo.id, "dataset", ["votes/*.jsonl"]).glob("votes/*.jsonl")
    stored = [vote for path in sorted(files) for vote in _read(path)]
    votes.add(sorted(stored, key=lambda vote: vote.cast_at))
    with tempfile.TemporaryDirectory() as folder:
        with hub_errors(repo):
            sender = _Sender(votes, set(stored), repo.id, Path(folder))
        try:
            yield
        finally:
            try:
                with hub_errors(repo):
                    sender.trigger().result()
            finally:
                sender.stop()


class _Sender(CommitScheduler):
    """Each run of the app appends to a file of its own, so no run can overwrite another's."""

    def __init__(self, votes: Votes, stored: set[Vote], repo_id: str, folder: Path) -> None:
        self._votes, self._stored = votes, stored
        self._path = folder / f"{uuid.uuid4().hex}.jsonl"
        super().__init__(
            repo_id=repo_id,
            repo_type="dataset",
            private=True,
            folder_path=folder,
            path_in_repo="votes",
            every=_MINUTES_BETWEEN_COMMITS,
        )

    def push_to_hub(self) -> CommitInfo | None:
        if new := [vote for vote in self._votes.all() if vote not in self._stored]:
            with self._path.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(stamp("vote") | vote._asdict()) + "\n" for vote in new)
            self._stored.update(new)
        return super().push_to_hub()


def _read(path: Path) -> Iterator[Vote]:
    try:
        for record in map(json.loads, path.read_bytes().splitlines()):
            check_stamp(record, "vote", Path(path.name))
            yield Vote(*(record[name] for name in Vote._fields))
    except (ValueError, KeyError, AttributeError) as error:
        raise PopNetError(f"The votes in {path.name} are damaged: {error!r}.") from error
