"""PopNet in new environments, outside the checkout. `make test-installs` runs these."""

import sys

import pytest
from gradio_client import Client
from support import BIN, ROOT, demo, run

pytestmark = pytest.mark.installs
NO_NETWORK = {"HF_ENDPOINT": "http://127.0.0.1:1"}


def new_environment(folder, *requirements):
    run(sys.executable, "-m", "venv", folder)
    # Where PyTorch's index is out of reach, pip would otherwise ask it six times a package.
    run(folder / "bin/pip", "install", "--quiet", "--retries", 0, *requirements, cwd=folder)
    return folder / "bin"


def writes_a_verse(url):
    client = Client(url, verbose=False, analytics_enabled=False)
    return len(client.predict("Almost Home", "verse", api_name="/write")["lines"]) == 4


@pytest.mark.usefixtures("starter")  # so that GPT-2 is in the Hub's cache
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_it_works_with_no_network(tmp_path, source):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "--directory", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    popnet = new_environment(tmp_path / "venv", requirement) / "popnet"
    here = {"cwd": tmp_path, "POPNET_CACHE": str(tmp_path / "cache"), **NO_NETWORK}
    assert "[Chorus]" in run(popnet, "write", "Almost Home", **here).stdout
    assert "Nothing was sent" in run(popnet, "push", "me/x", "--dry-run", **here).stdout
    with demo(popnet, "demo", "--votes", "votes.sqlite", **here) as url:
        assert writes_a_verse(url)


def test_the_staged_space_runs_on_its_own_requirements(tmp_path):
    run(BIN / "popnet", "push", "me/space", "--only", "space", "--dry-run", cwd=tmp_path)
    space = tmp_path / "staged/space"
    python = new_environment(tmp_path / "venv", "-r", space / "requirements.txt") / "python"
    assert run(python, "-c", "import popnet", check=False, cwd=tmp_path).returncode
    with demo(python, "app.py", "--votes", "votes.sqlite", cwd=space) as url:
        assert writes_a_verse(url)
