// The draft and its history, kept in this browser. A line is {text, locked}.
class DraftStore {
  static KEY = "popnet.draft";
  static FORMAT_VERSION = 1;
  static STEPS_KEPT = 60;

  constructor() {
    this.song = { title: "", sections: [] };
    this.past = [];
    this.future = [];
    this.step = null;
    this.saved = true;
    this.load();
  }

  load() {
    try {
      const stored = JSON.parse(localStorage.getItem(DraftStore.KEY));
      if (stored?.formatVersion === DraftStore.FORMAT_VERSION) {
        ({ song: this.song, past: this.past, future: this.future } = stored);
      }
    } catch {
      this.saved = false;
    }
  }

  save() {
    const { song, past, future } = this;
    try {
      const formatVersion = DraftStore.FORMAT_VERSION;
      localStorage.setItem(DraftStore.KEY, JSON.stringify({ formatVersion, song, past, future }));
      this.saved = true;
    } catch {
      this.saved = false;
    }
  }

  // Changes in a row that name the same step, such as typing in one line, are undone together.
  change(edit, step = null) {
    if (step === null || step !== this.step) {
      this.past = [...this.past, structuredClone(this.song)].slice(-DraftStore.STEPS_KEPT);
    }
    this.step = step;
    this.future = [];
    edit(this.song);
    this.save();
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.song);
    this.song = from.pop();
    this.step = null;
    this.save();
  }

  get lines() {
    return this.song.sections.flatMap((section) => section.lines);
  }

  // The section, and each other place where the same one is sung.
  withRepeats(section) {
    const words = (s) => JSON.stringify([s.label, s.lines.map((line) => line.text)]);
    const hasWords = section.lines.some((line) => line.text.trim());
    return hasWords ? this.song.sections.filter((s) => words(s) === words(section)) : [section];
  }

  dropBlanks() {
    for (const section of this.song.sections) {
      section.lines = section.lines.filter((line) => line.text.trim());
    }
    this.song.sections = this.song.sections.filter((section) => section.lines.length);
  }

  // As the server reads and writes a song.
  get sheet() {
    const sections = this.song.sections.map(({ label, lines }) => ({
      label,
      lines: lines.map((line) => line.text),
    }));
    return { title: this.song.title.trim() || "Untitled", sections };
  }

  open(sheet, step, keepLocks = false) {
    const locked = new Set(this.lines.filter((l) => keepLocks && l.locked).map((l) => l.text));
    this.change((song) => {
      song.title = sheet.title;
      song.sections = sheet.sections.map(({ label, lines }) => ({
        label,
        lines: lines.map((text) => ({ text, locked: locked.has(text) })),
      }));
    }, step);
  }
}
