"""The Spacefile: what the demo shows, and what a Space needs to run it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import yaml

from popnet.errors import PopNetError, require_one_of
from popnet.hub.saved import NAMED_MODELS
from popnet.locate import STARTER_REPORT, require_repo_id
from popnet.settings_file import read_settings_file

SPACEFILE = "Spacefile"
_MAX_DESCRIPTION_CHARACTERS = 60  # the Hub's limit
_HARDWARE = ("cpu-basic", "cpu-upgrade", "zero-a10g")


@dataclass(frozen=True, kw_only=True)
class Space:
    title: str = "PopNet"
    short_description: str = "Type a title, and get a song to work on"
    sdk_version: str = "6.34.0"  # Gradio's
    python_version: str = "3.12"
    hardware: str = _HARDWARE[0]
    models: dict[str, str] = field(default_factory=lambda: {n: n for n in sorted(NAMED_MODELS)})
    dataset: tuple[str, ...] = ()  # none is the sample songs
    show_lyrics: bool = False
    report: str = ""  # none is the starter models'
    votes_dataset: str = ""

    def __post_init__(self) -> None:
        texts = {f.name: getattr(self, f.name) for f in fields(self) if f.type is str}
        for name, value in [
            *(texts | self.models).items(),
            *(("dataset", d) for d in self.dataset),
        ]:
            if not (isinstance(value, str) and len(value.splitlines()) < 2):
                raise PopNetError(f"{name} must be one line of text in quotes, not {value!r}.")
        if not isinstance(self.show_lyrics, bool):
            raise PopNetError(f"show_lyrics must be true or false, not {self.show_lyrics!r}.")
        if len(self.short_description) > _MAX_DESCRIPTION_CHARACTERS:
            raise PopNetError(
                f"short_description has at most {_MAX_DESCRIPTION_CHARACTERS} characters."
            )
        require_one_of("hardware", self.hardware, _HARDWARE)
        for role in self.models:
            require_one_of("kind of model", role, NAMED_MODELS)
        if self.votes_dataset:
            require_repo_id(self.votes_dataset)

    @property
    def report_path(self) -> Path:
        return Path(self.report).expanduser() if self.report else STARTER_REPORT

    @property
    def hides_lyrics(self) -> bool:
        return bool(self.dataset) and not self.show_lyrics

    def changed(self, changes: Mapping[str, Any]) -> "Space":
        """None changes nothing. Leave to show lyrics does not pass to other songs or models."""
        given = {name: value for name, value in changes.items() if value is not None}
        for name in given:
            require_one_of("setting", name, [setting.name for setting in fields(self)])
        if not isinstance(models := given.get("models", {}), dict):
            raise PopNetError(
                f"models must name each of {', '.join(NAMED_MODELS)} on its own line."
            )
        given["models"] = self.models | {role: name for role, name in models.items() if name}
        if "dataset" in given:
            sources = given["dataset"]
            given["dataset"] = tuple(sources) if isinstance(sources, list | tuple) else (sources,)
        if any(given[key] != getattr(self, key) for key in given.keys() & {"models", "dataset"}):
            given.setdefault("show_lyrics", False)
        return replace(self, **given)

    def save(self, folder: Path) -> None:
        text = yaml.safe_dump(asdict(self), sort_keys=False, allow_unicode=True)
        (folder / SPACEFILE).write_text(text, encoding="utf-8")


def read_spacefile(path: Path) -> Space:
    """A path in it starts from its own folder."""

    def beside(name: str) -> str:
        found = name and name not in NAMED_MODELS and (path.parent / name).exists()
        return str((path.parent / name).resolve()) if found else name

    settings = read_settings_file(path)
    try:
        space = Space().changed(settings)
    except PopNetError as error:
        raise PopNetError(f"In {path}: {error}") from error
    return replace(
        space,
        models={role: beside(name) for role, name in space.models.items()},
        dataset=tuple(map(beside, space.dataset)),
        report=beside(space.report),
    )
