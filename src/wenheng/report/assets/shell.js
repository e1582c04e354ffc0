// What every page can do. A tool's page.js follows in the same module.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

/** Strings among the children become text nodes, so users' text is never read as markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** The bytes of a block that page.py packed. */
function unpack(name) {
  const text = byId(`block-${name}`).textContent;
  const bytes =
    Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

const unpackText = async (name) =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(await unpack(name));

const LANGUAGES = [
  ["ja", /[\p{sc=Hiragana}\p{sc=Katakana}]/u],
  ["ko", /\p{sc=Hangul}/u],
  ["zh", /\p{sc=Han}|[，。？！；：]/u],
];
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;

/** Fonts and line breaks follow the script. Direction follows most letters, not the first. */
function typeset(node) {
  const text = node.textContent.slice(0, 2000);
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  node.lang = LANGUAGES.find(([, pattern]) => pattern.test(text))?.[0] ?? "";
  node.dir = 3 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu) ? "rtl" : "ltr";
  return node;
}

function applySwitch(select) {
  for (const node of all(`[data-show^="${select.id}="]`)) {
    node.hidden = node.dataset.show !== `${select.id}=${select.value}`;
  }
}

for (const select of all("[data-switch]")) {
  select.addEventListener("change", () => applySwitch(select));
  applySwitch(select); // a large page can be switched while it is still loading
}

function lightSeries(event) {
  const series = event.target.closest?.("[data-series]")?.dataset.series;
  for (const node of all(".lit")) node.classList.remove("lit");
  for (const node of all(`[data-series="${series}"]`)) node.classList.add("lit");
}

document.addEventListener("pointerover", lightSeries);
document.addEventListener("focusin", lightSeries);

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// A table of buttons is one stop for the Tab key.
for (const table of all("[data-arrows]")) {
  let current = table.querySelector("button");
  if (current) current.tabIndex = 0;
  table.addEventListener("focusin", ({ target }) => {
    current.tabIndex = -1;
    (current = target).tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    let cell = current.closest("td, th");
    do {
      cell = table.rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
    } while (cell && !cell.querySelector("button"));
    cell?.querySelector("button").focus();
  });
}
