import csv
import io
import sqlite3
import subprocess
import sys

import pytest

from popnet import PopNetError, read_draft
from popnet.evaluation.ballots import in_uniform
from popnet.evaluation.votes import Votes

RANKS = {"reference": 1, "gpt2": 2, "lstm": 3, "baseline": 4}
VOTER = f"""
import pathlib, sys
from popnet.evaluation.votes import Votes
votes = Votes(pathlib.Path(sys.argv[1]), "c")
for item in range(25):
    for visitor in (sys.argv[2], "shared"):
        votes.cast(visitor, str(item), "line", "Go", {RANKS})
"""


def test_votes_start_empty_count_once_and_outlive_the_process(tmp_path):
    votes = Votes(tmp_path / "v.sqlite", "c")
    assert votes.mean_ranks("line") == (0, dict.fromkeys(RANKS))
    voters = [subprocess.Popen([sys.executable, "-c", VOTER, votes.path, name]) for name in "abc"]
    assert [voter.wait() for voter in voters] == [0, 0, 0]
    swapped = RANKS | {"reference": 2, "gpt2": 1}
    assert not votes.cast("a", "0", "line", "Go", swapped)
    assert votes.cast("d", "0", "line", "Go", swapped)
    count, means = Votes(votes.path, "c").mean_ranks("line")
    assert count == 101 and means["gpt2"]["value"] == 201 / 101
    assert means["gpt2"]["low"] < means["gpt2"]["high"] and means["lstm"]["low"] == 3
    assert Votes(votes.path, "other models").mean_ranks("line")[0] == 0


@pytest.mark.parametrize("ranks", [RANKS | {"gpt2": 1}, RANKS | {"lstm": 0}, {}])
def test_a_vote_needs_four_different_ranks(tmp_path, ranks):
    with pytest.raises(PopNetError, match="different rank"):
        Votes(tmp_path / "v.sqlite", "c").cast("a", "0", "line", "Go", ranks)


def test_the_csv_holds_no_formula_and_no_visitor_id(tmp_path):
    votes = Votes(tmp_path / "v.sqlite", "c")
    votes.cast("secret", "0", "line", '=1+"1", --', RANKS)
    (row,) = csv.DictReader(io.StringIO(votes.to_csv()))
    assert (row["visitor"], row["title"], row["lstm"]) == ("1", '\'=1+"1", --', "3")


def test_a_file_that_is_not_ours_is_left_alone(tmp_path):
    database = sqlite3.connect(tmp_path / "theirs.db")
    database.execute("CREATE TABLE notes (text)")
    database.close()
    (tmp_path / "song.txt").write_text("la " * 100)
    for name, cause in (("theirs.db", "not a PopNet votes file"), ("song.txt", "cannot be used")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(PopNetError, match=cause):
            Votes(tmp_path / name, "c")
        assert (tmp_path / name).read_bytes() == before


def test_all_texts_are_set_alike():
    styles = ("[Intro]\nOH, i’m “Here”!\n\n[Chorus]\n(in) Paris...", "oh I'm here\n\nIn paris")
    assert {in_uniform(read_draft(text)) for text in styles} == {"Oh I'm here\n\nIn paris"}
