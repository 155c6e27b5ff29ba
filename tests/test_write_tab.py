"""The Write tab, in a real browser."""

from pathlib import Path

from playwright.sync_api import expect
from support import press, press_long_song

from popnet import export, read_draft
from popnet.text.syllables import count_syllables

SONG = """[Verse]
The ferry doesn't run today
I watch the gulls across the bay

[Chorus]
Last boat home

[Verse]
Oh la la la la la la la la <img src=x>

[Chorus]
"""


def line(page, number):
    return page.get_by_label(f"Line {number}", exact=True)


def lines(page):
    return page.locator(".line textarea").evaluate_all("fields => fields.map(f => f.value)")


def paste(page):
    press(page, "Paste lyrics")
    page.get_by_label("Lyrics to edit or check").fill(SONG)
    press(page, "Open in the editor")
    expect(page.locator(".count").first).to_have_text("8")


def test_it_is_the_first_tab_and_writes_as_python_does(front_page, starter):
    page = front_page
    page.get_by_role("button", name="Shape the song").click()
    brief = {"Form": "verse chorus", "Rhyme scheme": "AA", "Syllables a line": "4", "Seed": "3"}
    for label, value in (brief | {"Song title": "Paper Moon Motel"}).items():
        page.get_by_role("textbox", name=label, exact=True).fill(value)
    press(page, "Write a song")
    expect(page.locator(".status")).to_contain_text("Seed 3")
    draft = starter.write("Paper Moon Motel", form="verse chorus", rhyme="AA", syllables=4, seed=3)
    assert lines(page) == draft.lines
    expect(page.locator(".missed")).to_contain_text("fit no line")
    press(page, "Undo")
    assert not lines(page)

    page.get_by_role("textbox", name="Rhyme scheme", exact=True).fill("<b>1</b>")
    press(page, "Write a song")
    expect(page.locator(".status")).to_contain_text("'<b>1</b>' is not")


def test_editing_marks_undo_and_reload(front_page):
    page = front_page
    paste(page)
    assert page.locator(".rhyme").all_text_contents() == ["A", "A", "", "", ""]
    expect(page.locator(".mirror mark")).to_contain_text("la la la la")
    assert not page.locator(".paper img").count()

    line(page, 3).press("End")
    line(page, 3).press_sequentially(" tonight")
    expect(page.locator(".count").nth(4)).to_have_text(
        "5"
    )  # the chorus changes wherever it is sung
    line(page, 3).press("Enter")
    page.keyboard.type("Alone")
    edited = lines(page)
    assert edited[2:4] == edited[5:] == ["Last boat home tonight", "Alone"]
    page.reload()
    expect(line(page, 4)).to_have_value("Alone")
    for _ in range(3):
        press(page, "Undo")
    assert lines(page) == read_draft(SONG).lines
    press(page, "Redo")
    assert lines(page)[2] == "Last boat home tonight"


def test_alternatives_locks_and_rewriting(front_page):
    page = front_page
    paste(page)
    before = lines(page)
    press(page, "Alternatives for line 2")
    expect(page.locator(".choice")).to_have_count(5)
    chosen = page.locator(".choice").nth(1).text_content()
    page.locator(".choice").nth(1).click()
    press(page, "Lock line 2")
    press(page, "Rewrite section 1")
    expect(page.locator(".status")).to_have_text("Rewritten.")
    first, *rest = lines(page)
    assert first != before[0] and count_syllables(first) == 8 and rest == [chosen, *before[2:]]
    expect(page.get_by_label("Lock line 2")).to_have_attribute("aria-pressed", "true")


def test_stop_leaves_a_draft_to_edit(front_page):
    page, cancelled = front_page, []

    def slowly(route):
        page.wait_for_timeout(1500)
        cancelled.append(route.request.url)
        route.continue_()

    press_long_song(page)
    expect(line(page, 2)).to_be_visible()
    page.route("**/cancel", slowly)
    press(page, "Stop")
    expect(page.locator(".status")).to_have_text("Stopped.")
    assert cancelled
    expect(line(page, 1)).to_be_editable()
    assert len(lines(page)) < 240
    press(page, "Alternatives for line 1")
    expect(page.locator(".choice").first).to_be_visible()


def test_copy_and_download(front_page):
    page, song = front_page, read_draft(SONG)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    paste(page)
    page.get_by_label("Format").select_option("yue")
    press(page, "Copy")
    expect(page.locator(".status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == export(song, "yue")
    page.get_by_label("Format").select_option("chordpro")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "Untitled.cho"
    assert Path(download.value.path()).read_text(encoding="utf-8") == export(song, "chordpro")
