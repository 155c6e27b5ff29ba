"""The repositories that one push makes, linked to one another."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from huggingface_hub import HfApi

from popnet.cards import Links
from popnet.corpus.build import read_songs
from popnet.corpus.prepared import save_prepared
from popnet.corpus.splits import split_songs
from popnet.errors import PopNetError
from popnet.evaluation.report import load_report
from popnet.hub.export import export_model
from popnet.hub.saved import NAMED_MODELS, find_model
from popnet.hub.upload import Repo, check_access, commit, create, hub_errors
from popnet.locate import data_name, is_on_hub
from popnet.publishing.results import results_of
from popnet.publishing.space_folder import write_space
from popnet.publishing.spacefile import Space
from popnet.storage import atomic_folder, check_replaceable, write_manifest


@dataclass(frozen=True)
class Release:
    parts: dict[Repo, Callable[[Path], None]]  # what fills each one's folder; the Space is last
    space: Space  # as the published Space will read it

    def stage(self, folder: Path) -> dict[Repo, Path]:
        """Writes each repository to a folder of its name."""
        check_replaceable(folder, "dry run")
        names = {repo: repo.id.partition("/")[2] for repo in self.parts}
        with atomic_folder(folder) as partial_folder:
            for repo, fill in self.parts.items():
                fill(partial_folder / names[repo])
            write_manifest(partial_folder, "dry run", {})
        return {repo: folder / name for repo, name in names.items()}

    def push(self, space_token: str | None) -> Iterator[Repo]:
        """Yields each as it is done. Nothing is sent until all are staged, and known to exist."""
        for repo in self.parts:
            check_access(repo)
        with tempfile.TemporaryDirectory() as name:
            folders = self.stage(Path(name, "staged"))
            for repo in reversed(folders):  # the Space is the likeliest to be refused
                create(repo)
            for repo, folder in folders.items():
                if repo.kind == "space" and space_token:
                    with hub_errors(repo):
                        HfApi().add_space_secret(repo.id, "HF_TOKEN", space_token)
                commit(repo, folder)
                yield repo

    def token_needs(self) -> list[str]:
        """What the Space cannot do without a token of its own."""
        if not any(repo.kind == "space" for repo in self.parts):
            return []
        public = {repo.id for repo in self.parts if repo.public}
        named = [m for m in self.space.models.values() if m not in NAMED_MODELS]
        named += self.space.dataset
        ours = {repo.id for repo in self.parts}
        needs = [
            f"read {n}" + " if it is private" * (n not in ours) for n in named if n not in public
        ]
        return needs + [f"write to {self.space.votes_dataset}"] * bool(self.space.votes_dataset)


def plan_release(
    name: str, space: Space, only: Collection[str], public: Collection[str]
) -> Release:
    """`only` and `public` hold some of "models", "data" and "space".

    What is already on the Hub is linked to, and not copied.
    """
    space_repo = Repo(name, "space", "space" in public, space.hardware)
    models = {
        role: Repo(f"{name}-{role}", "model", "models" in public)
        for role, model in space.models.items()
        if "models" in only and model != "baseline" and not is_on_hub(model)
    }
    published = replace(space, models=space.models | {role: r.id for role, r in models.items()})
    data_repo = None
    if "data" in only and not (space.dataset and all(map(is_on_hub, space.dataset))):
        data_repo = Repo(f"{name}-lyrics", "dataset", "data" in public)
        shown = data_repo.public or not space.hides_lyrics
        published = replace(published, dataset=(data_repo.id,), show_lyrics=shown)
    ours = {repo.id for repo in (*models.values(), data_repo) if repo}

    def on_hub(source: str) -> bool:
        return source in ours or is_on_hub(source)

    links = Links(
        tuple(filter(on_hub, published.models.values())),
        next(filter(on_hub, published.dataset), None),
        name if "space" in only else None,
    )

    report = load_report(space.report_path)
    parts: dict[Repo, Callable[[Path], None]] = {}
    if data_repo:
        parts[data_repo] = partial(_write_datasets, space.dataset, data_repo.id, links)
    for role, repo in models.items():
        saved = find_model(space.models[role])
        if saved.is_lstm != (role == "lstm"):
            raise PopNetError(f"{space.models[role]} is the wrong kind of model for {role}.")
        results = results_of(saved, report)
        parts[repo] = partial(export_model, saved, repo_id=repo.id, links=links, results=results)
    if "space" in only:
        _check_reachable(published, on_hub)
        parts[space_repo] = partial(write_space, space=published, repo_id=name, links=links)
    if not parts:
        raise PopNetError("All of that is on the Hub already, so there is nothing to push.")
    return Release(parts, published)


def _write_datasets(sources: tuple[str, ...], repo_id: str, links: Links, folder: Path) -> None:
    """Without the list of dropped songs, which names files on this machine."""
    splits = split_songs(read_songs(*sources))
    save_prepared(folder, splits, None, data_name(sources), repo_id, links)


def _check_reachable(space: Space, on_hub: Callable[[str], bool]) -> None:
    models = (model for model in space.models.values() if model not in NAMED_MODELS)
    for source in (*models, *space.dataset):
        if not on_hub(source):
            raise PopNetError(
                f"A Space cannot read {source}; push that as well, or name it by its Hub id."
            )
