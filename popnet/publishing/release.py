"""The repositories that one push makes, linked to one another."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from popnet.cards import Links
from popnet.corpus.build import read_songs
from popnet.corpus.prepared import save_prepared
from popnet.corpus.splits import split_songs
from popnet.errors import PopNetError
from popnet.evaluation.report import load_report
from popnet.hub.export import export_model
from popnet.hub.saved import NAMED_MODELS, find_model
from popnet.hub.upload import Repo, check_access, check_exists, commit, create, set_space_token
from popnet.locate import data_name, is_on_hub
from popnet.publishing.results import results_of
from popnet.publishing.safeguards import check_keeps_settings, check_same_origin
from popnet.publishing.space_folder import write_space
from popnet.publishing.spacefile import Space
from popnet.storage import atomic_folder, check_replaceable, write_manifest


@dataclass(frozen=True)
class Part:
    repo: Repo
    write: Callable[[Path], None]
    is_stock: bool = False  # a starter model, or the sample songs


@dataclass(frozen=True)
class Release:
    parts: list[Part]  # the Space is last, so that it starts on the others' new files
    space: Space | None  # as the published Space will read it

    def stage(self, folder: Path) -> dict[Repo, Path]:
        """Writes each repository to a folder of its name."""
        check_replaceable(folder, "dry run")
        with atomic_folder(folder) as unfinished:
            self._write(unfinished)
            write_manifest(unfinished, "dry run", {})
        return self._folders(folder)

    def push(self, space_token: str | None, overwrite: bool) -> Iterator[Repo]:
        """Yields each as it is done. Nothing is sent until all are staged and checked."""
        existing = [part for part in self.parts if check_access(part.repo)]
        for repo in self._read_by_space():
            if not self._part(repo):
                check_exists(repo)
        if self.space and self.space.votes_dataset:
            check_access(Repo(self.space.votes_dataset, "dataset"))
        with tempfile.TemporaryDirectory() as name:
            self._write(Path(name))
            folders = self._folders(Path(name))
            for part in () if overwrite else existing:
                if part.is_stock:
                    check_same_origin(part.repo, folders[part.repo])
                elif self.space and part.repo.kind == "space":
                    check_keeps_settings(part.repo, self.space)
            for repo in reversed(folders):  # the Space is the likeliest to be refused
                create(repo)
            for repo, folder in folders.items():
                if repo.kind == "space" and space_token:
                    set_space_token(repo, space_token)
                commit(repo, folder)
                yield repo

    def token_needs(self) -> list[str]:
        """What the Space cannot do without a token of its own."""
        needs = []
        for repo in self._read_by_space():
            if not (part := self._part(repo)):
                needs.append(f"read {repo.id} if that is private")
            elif not part.repo.public:
                needs.append(f"read {repo.id}")
        if self.space and self.space.votes_dataset:
            needs.append(f"write to {self.space.votes_dataset}")
        return needs

    def _folders(self, root: Path) -> dict[Repo, Path]:
        return {part.repo: root / part.repo.name for part in self.parts}

    def _write(self, root: Path) -> None:
        for part in self.parts:
            part.write(root / part.repo.name)

    def _read_by_space(self) -> list[Repo]:
        if not self.space:
            return []
        models = [Repo(name) for name in self.space.models.values() if name not in NAMED_MODELS]
        return models + [Repo(name, "dataset") for name in self.space.dataset]

    def _part(self, repo: Repo) -> Part | None:
        return next(
            (p for p in self.parts if (p.repo.id, p.repo.kind) == (repo.id, repo.kind)), None
        )


def plan_release(
    name: str, space: Space, only: Collection[str], public: Collection[str]
) -> Release:
    """`only` and `public` hold some of "models", "data" and "space".

    What is already on the Hub is linked to, and not copied. The Space carries the starter models
    and the sample songs itself, and so needs no token for them.
    """
    space_repo = Repo(name, "space", "space" in public, space.hardware)
    models = {
        role: Repo(f"{name}-{role}", "model", "models" in public)
        for role, model in space.models.items()
        if "models" in only and model != "baseline" and not is_on_hub(model)
    }
    hub_songs = tuple(filter(is_on_hub, space.dataset))
    is_linked = bool(hub_songs) and hub_songs == space.dataset
    songs = Repo(f"{name}-lyrics", "dataset", "data" in public)
    sends_songs = "data" in only and not is_linked
    links = Links(
        (*(repo.id for repo in models.values()), *filter(is_on_hub, space.models.values())),
        songs.id if sends_songs else next(iter(hub_songs), None),
        name if "space" in only else None,
        data_name(space.dataset),
    )

    parts, report = [], load_report(space.report_path)
    if sends_songs:
        write = partial(_write_datasets, space.dataset, songs.id, links)
        parts.append(Part(songs, write, is_stock=not space.dataset))
    for role, repo in models.items():
        saved = find_model(space.models[role])
        if saved.is_lstm != (role == "lstm"):
            raise PopNetError(f"{space.models[role]} is the wrong kind of model for {role}.")
        results = results_of(saved, report)
        write = partial(export_model, saved, repo_id=repo.id, links=links, results=results)
        parts.append(Part(repo, write, saved.is_starter))
    if "space" not in only:
        if not parts:
            raise PopNetError("All of that is on the Hub already, so there is nothing to push.")
        return Release(parts, None)
    published = _as_published(space, models, songs if sends_songs else None)
    write = partial(write_space, space=published, repo_id=name, links=links)
    return Release([*parts, Part(space_repo, write)], published)


def _write_datasets(sources: tuple[str, ...], repo_id: str, links: Links, folder: Path) -> None:
    """Without the list of dropped songs, which names files on this machine."""
    splits = split_songs(read_songs(*sources))
    save_prepared(folder, splits, None, data_name(sources), repo_id, links)


def _as_published(space: Space, models: dict[str, Repo], songs: Repo | None) -> Space:
    own = {role: model for role, model in space.models.items() if model not in NAMED_MODELS}
    unsent = [*(own[role] for role in own.keys() - models), *(() if songs else space.dataset)]
    if local := [source for source in unsent if not is_on_hub(source)]:
        raise PopNetError(
            f"A Space cannot read {local[0]}; push that as well, or name it by its Hub id."
        )
    space = replace(space, models=space.models | {r: models[r].id for r in own.keys() & models})
    if songs and space.dataset:
        return replace(space, dataset=(songs.id,), show_lyrics=space.show_lyrics or songs.public)
    return space
