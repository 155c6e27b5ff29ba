// Draws the draft and acts on it. Gradio supplies `element`, `trigger` and `server`.
// Lyrics reach the page only as textContent or a field's value, never as markup.
const COLOURS = 6;
const TYPING_PAUSE_MS = 150;
const LONGEST_STOP_MS = 15000; // Gradio says nothing if it found no run to cancel
const FILE_ENDINGS = { chordpro: "cho" };
const STOPPED = { done: true, status: "Stopped." };
const draft = new DraftStore();
const find = (selector) => element.querySelector(selector);
let busy = false;
let offer = null; // {line, alternatives}
let stopping = null; // a timer
let repeats; // as they were when drawn, or typing past another section's words would tie the two
let marksAsked = 0;
let marksTimer;

function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function button(text, name, onclick, properties = {}) {
  return make("button", { ariaLabel: name, title: name, disabled: busy, onclick, ...properties }, text);
}

function say(text, isError = false) {
  find(".status").textContent = text;
  find(".status").classList.toggle("error", isError);
}

function draw(focus) {
  const { song } = draft;
  const hasSong = song.sections.length > 0;
  let verses = 0;
  repeats = new Map(song.sections.map((section) => [section, draft.withRepeats(section)]));
  find(".sections").replaceChildren(
    ...song.sections.map((section) => drawSection(section, section.label === "Verse" ? ++verses : 0)),
  );
  Object.assign(find(".song-title"), { value: song.title, readOnly: busy });
  for (const part of [".song-title", ".add", ".legend"]) find(part).hidden = !hasSong;
  find(".empty").hidden = hasSong;
  find(".editor").ariaBusy = busy;
  drawTools();
  if (focus) {
    const field = element.querySelectorAll(".line textarea")[draft.lines.indexOf(focus.line)];
    field?.focus();
    field?.setSelectionRange(focus.at ?? field.value.length, focus.at ?? field.value.length);
  }
  showMarks();
}

function drawTools() {
  const possible = { undo: draft.past.length, redo: draft.future.length, openPaste: true, paste: true };
  for (const tool of element.querySelectorAll("[data-do]")) {
    tool.disabled = busy || !(possible[tool.dataset.do] ?? draft.song.sections.length);
  }
  if (!draft.saved) say("This browser will not store the draft, so download it before you leave.", true);
}

function drawSection(section, verse) {
  const number = draft.song.sections.indexOf(section) + 1;
  const options = ["", ...LABELS].map((label) =>
    make("option", { value: label }, label === "Verse" && verse ? `Verse ${verse}` : label || "Stanza"),
  );
  const label = make("select", { ariaLabel: `Kind of section ${number}`, disabled: busy }, ...options);
  label.value = section.label;
  label.onchange = () => edit(() => (section.label = label.value));
  const remove = () => edit((song) => song.sections.splice(number - 1, 1));
  const head = make(
    "header",
    {},
    label,
    button("Rewrite", `Rewrite section ${number}`, () => rewrite(section)),
    button("Remove", `Remove section ${number}`, remove),
  );
  return make("section", {}, head, ...section.lines.flatMap((line) => drawLine(section, line)));
}

function drawLine(section, line) {
  const number = draft.lines.indexOf(line) + 1;
  const field = make("textarea", {
    value: line.text,
    rows: 1,
    ariaLabel: `Line ${number}`,
    readOnly: busy,
    spellcheck: false,
    oninput: () => typed(section, line, field),
    onkeydown: (event) => pressed(event, section, line, field),
  });
  const toggleLock = () => {
    const locked = !line.locked;
    edit(() => sameLines(line).forEach((same) => (same.locked = locked)));
    element.querySelectorAll(".lock")[number - 1].focus();
  };
  const row = make(
    "div",
    { className: line.locked ? "line locked" : "line" },
    make("span", { className: "count", title: "Syllables" }),
    make("span", { className: "rhyme", title: "Rhyme" }),
    make("div", { className: "words" }, make("div", { className: "mirror", ariaHidden: true }, line.text), field),
    button("Others", `Alternatives for line ${number}`, () => askAlternatives(line), {
      disabled: busy || line.locked,
    }),
    button(line.locked ? "Locked" : "Lock", `Lock line ${number}`, toggleLock, {
      className: "lock",
      ariaPressed: line.locked,
    }),
  );
  return offer?.line === number ? [row, drawOffer(line)] : [row];
}

function drawOffer(line) {
  const choose = (text) => () => edit(() => sameLines(line).forEach((same) => (same.text = text)), { line });
  const close = () => {
    offer = null;
    draw({ line });
  };
  return make(
    "div",
    { className: "offer", role: "group", ariaLabel: "Alternatives", onkeydown: (e) => e.key === "Escape" && close() },
    ...offer.alternatives.map((text) => make("button", { className: "choice", onclick: choose(text) }, text)),
    make("button", { onclick: close }, "Keep mine"),
  );
}

async function showMarks() {
  const asked = ++marksAsked;
  if (!draft.lines.length) return;
  const answer = await server.marks(draft.sheet);
  if (asked !== marksAsked || !answer) return;
  if (answer.error) return say(answer.error, true);
  element.querySelectorAll(".line").forEach((row, index) => {
    const { syllables, rhyme, colour, copied } = answer.marks[index];
    row.querySelector(".count").textContent = syllables || "";
    row.querySelector(".rhyme").textContent = rhyme;
    row.querySelector(".rhyme").dataset.colour = rhyme ? colour % COLOURS : "";
    const letters = [...draft.lines[index].text]; // the server counts code points
    const edges = [0, ...copied.flat(), letters.length];
    const pieces = edges.slice(1).map((end, place) => letters.slice(edges[place], end).join(""));
    row.querySelector(".mirror").replaceChildren(...pieces.map((t, place) => (place % 2 ? make("mark", {}, t) : t)));
  });
}

const sameLines = (line) => draft.lines.filter((other) => other.text === line.text);

function edit(change, focus) {
  offer = null;
  draft.change(change);
  find(".missed").replaceChildren();
  draw(focus);
}

// Replaces `count` lines from `place` on, here and wherever this section is sung again.
function splice(section, place, count, texts, focus) {
  edit(() => {
    for (const same of repeats.get(section)) {
      const locked = same.lines.slice(place, place + count).some((line) => line.locked);
      same.lines.splice(place, count, ...texts.map((text) => ({ text, locked: locked && text !== "" })));
    }
  });
  draw({ line: section.lines[place + focus.offset], at: focus.at });
}

function typed(section, line, field) {
  const place = section.lines.indexOf(line);
  if (field.value.includes("\n")) {
    const above = field.value.slice(0, field.selectionStart).split("\n");
    return splice(section, place, 1, field.value.split("\n"), { offset: above.length - 1, at: above.at(-1).length });
  }
  draft.change(() => repeats.get(section).forEach((same) => (same.lines[place].text = field.value)), line);
  element.querySelectorAll(".line").forEach((row, index) => {
    const { text } = draft.lines[index];
    if (row.querySelector(".mirror").textContent !== text) row.querySelector(".mirror").textContent = text;
    if (row.querySelector("textarea").value !== text) row.querySelector("textarea").value = text;
  });
  drawTools();
  marksAsked++;
  clearTimeout(marksTimer);
  marksTimer = setTimeout(showMarks, TYPING_PAUSE_MS);
}

function pressed(event, section, line, field) {
  const place = section.lines.indexOf(line);
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step && !event.shiftKey) {
    event.preventDefault();
    element.querySelectorAll(".line textarea")[draft.lines.indexOf(line) + step]?.focus();
  } else if (event.key === "Backspace" && field.selectionEnd === 0 && place && !busy) {
    event.preventDefault();
    const above = section.lines[place - 1].text;
    splice(section, place - 1, 2, [above + line.text], { offset: 0, at: above.length });
  }
}

function ask(status, request) {
  offer = null;
  busy = true;
  say(status);
  draw();
  trigger("submit", { sheet: draft.sheet, ...request });
}

function askAlternatives(line) {
  if (!line.text.trim()) return say("Type a rough line first: the others will match its count.", true);
  draft.dropBlanks();
  ask("Looking for other lines…", { alternatives: draft.lines.indexOf(line) + 1 });
}

function rewrite(section) {
  if (section && !section.lines.some((line) => line.text.trim())) {
    return say("Type some rough lines first: the new ones will match their counts.", true);
  }
  draft.dropBlanks();
  const keep = draft.lines.flatMap((line, index) => (line.locked ? [index + 1] : []));
  ask("Rewriting…", { sections: section ? [draft.song.sections.indexOf(section) + 1] : [], keep });
}

async function exported() {
  draft.dropBlanks();
  draw();
  const answer = await server.exported({ ...draft.sheet, format: find(".format").value });
  if (answer.error) say(answer.error, true);
  return answer.text;
}

function travel(from, to) {
  offer = null;
  draft.travel(from, to);
  find(".missed").replaceChildren();
  say("");
  draw();
}

const tools = {
  undo: () => travel(draft.past, draft.future),
  redo: () => travel(draft.future, draft.past),
  rewriteAll: () => rewrite(),
  addSection() {
    const line = { text: "", locked: false };
    edit((song) => song.sections.push({ label: "Verse", lines: [line] }), { line });
  },
  openPaste() {
    find(".paste").hidden = !find(".paste").hidden;
    find(".paste textarea").focus();
  },
  async paste() {
    const answer = await server.pasted(find(".paste textarea").value);
    if (answer.error) return say(answer.error, true);
    find(".paste").hidden = true;
    receive({ sheet: answer.sheet, run: null, done: true, status: "" });
  },
  async copy() {
    const text = await exported();
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
      say("Copied.");
    } catch {
      say("This browser does not let the page copy; download the song instead.", true);
    }
  },
  async download() {
    const text = await exported();
    if (!text) return;
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
    const name = draft.sheet.title.replace(/[\\/:*?"<>|]/g, "").trim() || "song";
    make("a", { href, download: `${name}.${FILE_ENDINGS[find(".format").value] ?? "txt"}` }).click();
    URL.revokeObjectURL(href);
  },
};

// Gradio cancels in the background and would cancel a new request too, so the editor stays busy
// until the cancelling is over, which Gradio reports as a failure.
function stop() {
  if (!busy) return;
  stopping ??= setTimeout(receive, LONGEST_STOP_MS, STOPPED);
  say("Stopping…");
}

const isLast = (message) => Boolean(message.done || message.error || message.alternatives);

function receive(message) {
  if (message?.stopped) return stop();
  if (!message || (!busy && (message.failed || message.run))) return;
  if (stopping) {
    if (!isLast(message)) return;
    clearTimeout(stopping);
    stopping = null;
    if (message.failed) return receive(STOPPED);
  }
  busy = !isLast(message);
  offer = message.alternatives ? message : null;
  if (message.sheet) {
    draft.open(message.sheet, message.run, message.keepLocks);
    find(".missed").replaceChildren(...(message.missed ?? []).map((text) => make("li", {}, text)));
  }
  say(message.error ?? message.status ?? "", Boolean(message.error));
  draw();
  find(".choice")?.focus();
}

element.addEventListener("click", (event) => tools[event.target.dataset.do]?.());
element.addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && event.target.closest(".paper")) {
    event.preventDefault();
    const place = [...element.querySelectorAll(".line textarea")].indexOf(event.target);
    if (!busy) tools[event.shiftKey ? "redo" : "undo"]();
    element.querySelectorAll(".line textarea")[place]?.focus();
  }
});
find(".song-title").oninput = ({ target }) => {
  draft.change((song) => (song.title = target.value), "title");
  drawTools();
};
window.addEventListener("popnet", (event) => receive(event.detail));
// Another tab has changed the one stored draft; without this, the next edit here would erase that.
window.addEventListener("storage", (event) => {
  if (event.key !== DraftStore.KEY) return;
  draft.load();
  draw();
});
draw();
