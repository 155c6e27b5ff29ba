"""popnet push"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from popnet.cli.describing import add_space_arguments, described_space, flagged_changes
from popnet.storage import files_in

if TYPE_CHECKING:
    from popnet.hub.upload import Repo

_PARTS = ("models", "data", "space")
_SPACE_TOKEN = "POPNET_SPACE_TOKEN"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", help="OWNER/NAME for the Space; the others add -gpt2, -lstm and -lyrics to it")
    add_space_arguments(parser)
    add("--hardware", help="cpu-basic, cpu-upgrade, or zero-a10g, which free accounts get")
    add("--only", nargs="+", choices=_PARTS, default=_PARTS, help="push just these")
    add("--public", nargs="+", choices=_PARTS, default=(), help="all else is private")
    add("--overwrite", action="store_true", help="let defaults replace what you pushed before")
    add(
        "--dry-run",
        nargs="?",
        const=Path("staged"),
        type=Path,
        metavar="FOLDER",
        help="send nothing, and write what would go to this folder (default: %(const)s)",
    )


def run(arguments: Namespace) -> None:
    changes = flagged_changes(arguments) | {"hardware": arguments.hardware}
    space = described_space(arguments).changed(changes)

    from popnet.publishing.release import plan_release

    release = plan_release(arguments.name, space, arguments.only, arguments.public)
    space_token = os.environ.get(_SPACE_TOKEN)
    if arguments.dry_run:
        for repo, folder in release.stage(arguments.dry_run.expanduser()).items():
            print(f"{_described(repo)}, from {folder}", *_listing(folder), "", sep="\n")
        print("Nothing was sent.")
    else:
        for repo in release.push(space_token, arguments.overwrite):
            print(f"Pushed. {_described(repo)}: {repo.url}", flush=True)
    if not space_token and (needs := release.token_needs()):
        print(
            f"The Space needs a token of its own, to {'; '.join(needs)}. Give it one as the secret "
            f"HF_TOKEN in its settings, or push with {_SPACE_TOKEN} set. Yours is never copied."
        )


def _described(repo: "Repo") -> str:
    return f"{'PUBLIC' if repo.public else 'Private'} {repo.kind} {repo.id}"


def _listing(folder: Path) -> list[str]:
    """The package's many files get one line."""
    sizes: dict[str, int] = {}
    for name in files_in(folder):
        entry = "popnet/" if name.startswith("popnet/") else name
        sizes[entry] = sizes.get(entry, 0) + (folder / name).stat().st_size
    return [f"{-(-size // 1000):>11,} kB  {name}" for name, size in sizes.items()]
