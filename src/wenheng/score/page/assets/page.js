// The list of segments. Only one page of it is ever in the document. segments.py writes its data.

const PAGE_SIZE = 20;
const MOST_SHOWN_UNASKED = 4;
const MOST_CHARACTERS_UNASKED = 5000; // a runaway output would take seconds to lay out
const [ID, SOURCE, OUTPUTS] = [0, 1, 2]; // a record's fields; the references follow the outputs

const index = JSON.parse(await unpackText("index"));
const everySystem = [...index.systems.keys()];
const REFERENCES = OUTPUTS + everySystem.length;
const form = byId("view").elements;

function once(load) {
  const loaded = new Map();
  return (key) => loaded.get(key) ?? loaded.set(key, load(key)).get(key);
}

const recordsOf = once(async (block) => (await unpackText(`texts-${block}`)).split("\x1e"));
const marksOf = once(async (block) => new Uint8Array(await unpack(`marks-${block}`)));
const scoresOf = once(async (metric) => new Float64Array(await unpack(`scores-${metric}`)));
const oddities = new Uint8Array(await unpack("oddities"));
const ratings = byId("block-scores-human") && (await scoresOf("human")); // NaN where unrated
const cell = (segment, system) => segment * everySystem.length + system;
const fieldsOf = (record) => record.split("\x1f");

/** A segment's fields and, for each output and reference, the lengths of its runs. */
async function readSegment(segment) {
  const block = index.starts.findLastIndex((start) => start <= segment);
  const [records, marks] = await Promise.all([recordsOf(block), marksOf(block)]);
  let at = 0;
  const readRuns = () => {
    const runs = [];
    for (let length = 0, byte; (byte = marks[at++]); ) {
      length += byte - 1;
      if (byte < 255) runs.push(length), (length = 0);
    }
    return runs;
  };
  for (let i = 0; ; i++) {
    const fields = fieldsOf(records[i]);
    const runs = fields.map((_, field) => (field < OUTPUTS ? [] : readRuns()));
    if (index.starts[block] + i === segment) return { segment, fields, runs };
  }
}

// ---- What the controls ask for

const SPACED = String.raw`[\p{L}\p{N}\p{M}]`;
const UNSPACED = String.raw`[\u0e00-\u109f\u1780-\u17ff\u3005-\u31ff\p{sc=Han}]`;
const WORD = `(?:(?!${UNSPACED})${SPACED})`;

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Whole words are matched as n-grams are counted: only two words need a space between them. */
function queryPattern(query, isWhole) {
  if (!isWhole) return query.split(/\s+/).map(literal).join("\\s+");
  const tokens = query.match(new RegExp(`${WORD}+|\\S`, "gu"));
  const isWord = tokens.map((token) => new RegExp(WORD, "u").test(token));
  const gap = (i) => (i === 0 ? "" : isWord[i - 1] && isWord[i] ? "\\s+" : "\\s*");
  return tokens.map((token, i) => gap(i) + literal(token)).join("");
}

function readSearch(systems) {
  const query = form.query.value.trim();
  if (!query) return null;
  const plain = queryPattern(query, form.whole.checked);
  const edge = (test, guard) =>
    form.whole.checked && new RegExp(test, "u").test(query) ? guard : "";
  const exact = edge(`^${WORD}`, `(?<!${WORD})`) + plain + edge(`${WORD}$`, `(?!${WORD})`);
  const scope = form.scope.value;
  const covers =
    {
      all: (field) => field < OUTPUTS || field >= REFERENCES || systems.includes(field - OUTPUTS),
      source: (field) => field === SOURCE,
      references: (field) => field >= REFERENCES,
      outputs: (field) => field >= OUTPUTS && field < REFERENCES,
    }[scope] ?? ((field) => field === OUTPUTS + Number(scope));
  const pattern = new RegExp(exact, "giu");
  return {
    key: JSON.stringify([exact, scope, systems]),
    segment: /^#\d+$/.test(query) ? query.slice(1) - 1 : -1,
    rough: new RegExp(plain, "i"), // several times quicker, so it goes first
    isIn: (text, field) => covers(field) && text.search(pattern) >= 0,
    hits: (text, field) => (covers(field) ? [...text.matchAll(pattern)] : []),
  };
}

/** From each value to its distance from the mean, in standard deviations. NaN is left out. */
function standardizer(values) {
  let [count, mean, squares] = [0, 0, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    const step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  const deviation = Math.sqrt(squares / count) || 1;
  return (value) => (value - mean) / deviation;
}

/** For an output, how far apart the metric and people place it; -1 if it is unrated. */
function disagreement(scores, sign) {
  const [byMetric, byPeople] = [scores, ratings].map(standardizer);
  return (segment, system) => {
    const at = cell(segment, system);
    const gap = Math.abs(sign * byMetric(scores[at]) - byPeople(ratings[at]));
    return Number.isNaN(gap) ? -1 : gap;
  };
}

/** The filters other than the search. Against a second system, only the first can be odd. */
function readFilters(suspects) {
  const [group, oddity, range] = [form.group.value, form.oddity.value, form.range.value];
  const [shortest, longest] = range ? range.split(" ").map(Number) : [0, Infinity];
  const isOdd = (segment, system) =>
    oddity !== "" && suspects.includes(system) && oddities[cell(segment, system)] === Number(oddity);
  const passes = (segment) =>
    (group === "" || index.groupOf[segment] === Number(group)) &&
    index.lengths[segment] >= shortest &&
    index.lengths[segment] <= longest &&
    (oddity === "" || suspects.some((system) => isOdd(segment, system)));
  return { isOdd, passes };
}

/** Turn off the controls that make no sense for the chosen systems, and read them all. */
async function readView() {
  form.second.disabled = form.first.value === "";
  if (form.second.disabled || form.second.value === form.first.value) form.second.value = "";
  const chosen = [form.first.value, form.second.value].filter(Boolean).map(Number);
  const systems = chosen.length ? chosen : everySystem;
  const hasRivals = everySystem.length > 1;
  const hasFirst = chosen.length > 0;
  const usable = { difference: hasRivals, weighted: hasRivals, ahead: hasFirst, behind: hasFirst };
  for (const option of form.sort.options) option.disabled = usable[option.value] === false;
  if (form.sort.selectedOptions[0].disabled) form.sort.value = hasRivals ? "difference" : "worst";
  const metric = Number(byId("metric").value);
  const { sign, decimals } = index.metrics[metric];
  const sort = form.sort.value;
  const filters = readFilters(hasFirst ? [chosen[0]] : everySystem);
  const settings = { sort, search: readSearch(systems), ...filters };
  const scores = await scoresOf(metric);
  const score = (segment, system) => scores[cell(segment, system)];
  const merit = (segment, system) => sign * score(segment, system);
  // A lone system is measured against the mean of the others.
  const rivals = chosen.length > 1 ? [chosen[1]] : everySystem.filter((s) => s !== chosen[0]);
  const mean = (segment, among) =>
    among.reduce((sum, system) => sum + merit(segment, system), 0) / among.length;
  const lead = (segment) => merit(segment, chosen[0]) - mean(segment, rivals);
  const spread = (segment) => {
    let [low, high] = [Infinity, -Infinity];
    for (const system of systems) {
      low = Math.min(low, merit(segment, system));
      high = Math.max(high, merit(segment, system));
    }
    return high - low;
  };
  const difference = hasFirst ? (segment) => Math.abs(lead(segment)) : spread;
  const dispute = sort === "disputed" ? disagreement(scores, sign) : null;
  const measures = { score, merit, mean, lead, difference, dispute };
  return { ...settings, ...measures, systems, hasFirst, decimals };
}

// ---- Which segments, in what order

let turn = 0; // work for an earlier state of the controls stops when it sees a later turn
let lastSearch = { key: null };

/** For each segment, whether it holds the query; or null, if the query changed meanwhile. */
async function findMatches(search, myTurn) {
  if (lastSearch.key === search.key) return lastSearch.found;
  const found = new Uint8Array(index.lengths.length);
  found[search.segment] = 1;
  let lastPause = performance.now();
  for (const [block, start] of index.starts.entries()) {
    for (let ahead = block + 1; ahead < Math.min(block + 8, index.starts.length); ahead++) {
      recordsOf(ahead);
    }
    (await recordsOf(block)).forEach((record, i) => {
      if (search.rough.test(record) && fieldsOf(record).some(search.isIn)) found[start + i] = 1;
    });
    if (performance.now() - lastPause > 50) {
      byId("status").textContent = `Searching… ${Math.floor((100 * start) / found.length)}%`;
      await new Promise((resume) => setTimeout(resume));
      lastPause = performance.now();
    }
    if (myTurn !== turn) return null;
  }
  lastSearch = { key: search.key, found };
  return found;
}

function sorted(segments, view) {
  const key = {
    difference: (segment) => -view.difference(segment),
    weighted: (segment) => -view.difference(segment) * index.lengths[segment],
    disputed: (segment) => -Math.max(...view.systems.map((s) => view.dispute(segment, s))),
    ahead: (segment) => -view.lead(segment),
    behind: view.lead,
    worst: (segment) => view.mean(segment, view.systems),
    best: (segment) => -view.mean(segment, view.systems),
    longest: (segment) => -index.lengths[segment],
    shortest: (segment) => index.lengths[segment],
    input: (segment) => segment,
  }[view.sort];
  const keys = new Float64Array(index.lengths.length);
  for (const segment of segments) keys[segment] = key(segment);
  // Among equals, a long segment says more than a single word.
  return segments.sort((a, b) => keys[a] - keys[b] || index.lengths[b] - index.lengths[a]);
}

// ---- Drawing

/** Runs count code points, as Python does; the hits of a search count UTF-16 units. */
function drawText(whole, runs, hits, drawMarked, most = MOST_CHARACTERS_UNASKED) {
  const text = whole.length > most ? whole.slice(0, most).replace(/[\ud800-\udbff]$/u, "") : whole;
  const node = element("div", "text");
  let at = 0;
  let hit = 0;
  const take = (characters) => {
    let end = at;
    while (characters-- > 0 && end < text.length) end += text.codePointAt(end) > 0xffff ? 2 : 1;
    const pieces = document.createDocumentFragment();
    while (at < end) {
      const from = hits[hit]?.index ?? end;
      const to = from + (hits[hit]?.[0].length ?? 0);
      const piece = text.slice(at, Math.min(at < from ? from : to, end));
      pieces.append(at < from ? piece : element("span", "found", piece));
      at += piece.length;
      if (at === to) hit++;
    }
    return pieces;
  };
  for (let i = 0; i < runs.length && at < text.length; i++) {
    const content = take(runs[i]);
    node.append(i % 2 ? drawMarked(content, i > 1 && runs[i - 1] === 0) : content);
  }
  node.append(take(Infinity));
  if (text.length < whole.length) {
    const more = element("button", "link", "… show the rest");
    more.addEventListener("click", () =>
      node.replaceWith(drawText(whole, runs, hits, drawMarked, Infinity)),
    );
    node.append(more);
  }
  return typeset(node);
}

const drawMatch = (content, isAdjacent) => element("mark", isAdjacent && "adjacent", content);
const drawMissed = (content) => element("span", "missed", content);

function drawSegment({ segment, fields, runs }, view) {
  const format = (number) => number.toFixed(view.decimals);
  const line = (field, className, who, drawMarked, numbers = ["", ""]) =>
    element(
      "div",
      `line ${className}`,
      element("span", "who", element("bdi", "", who)),
      element("span", "number score", numbers[0]),
      ratings ? element("span", "number human", numbers[1]) : "",
      drawText(fields[field], runs[field], view.search?.hits(fields[field], field) ?? [], drawMarked),
    );
  const output = (system) => {
    const rating = ratings?.[cell(segment, system)] ?? NaN;
    const human = Number.isNaN(rating) ? "" : `human ${Number(rating.toFixed(2))}`;
    const numbers = [format(view.score(segment, system)), human];
    return line(OUTPUTS + system, "output", index.systems[system], drawMatch, numbers);
  };

  const facts = [fields[ID] && `id ${fields[ID]}`, index.groups[index.groupOf[segment]]].filter(Boolean);
  if (everySystem.length > 1) facts.push(`difference ${format(view.difference(segment))}`);
  const header = element("header", "", element("h3", "", `#${segment + 1}`));
  header.append(...facts.map((fact) => element("small", "", element("bdi", "", fact))));
  const card = element("article", `card segment${ratings ? " rated" : ""}`, header);
  if (fields[SOURCE]) card.append(line(SOURCE, "source", "Source"));
  for (let field = REFERENCES; field < fields.length; field++) {
    const number = fields.length > REFERENCES + 1 ? ` ${field - REFERENCES + 1}` : "";
    card.append(line(field, "reference", `Reference${number}`, drawMissed));
  }

  const ranked = [...everySystem].sort((a, b) => view.merit(segment, b) - view.merit(segment, a));
  const isFound = (system) => view.search?.isIn(fields[OUTPUTS + system], OUTPUTS + system);
  let few = view.hasFirst ? view.systems : ranked;
  if (few.length > MOST_SHOWN_UNASKED) few = [ranked[0], ranked.at(-1)];
  const disputes = view.dispute && view.systems.map((system) => view.dispute(segment, system));
  const isDisputed = (system) => disputes && view.dispute(segment, system) === Math.max(...disputes);
  // The output that brought this segment into the list is never folded away.
  for (const reason of [isFound, isDisputed, (system) => view.isOdd(segment, system)]) {
    if (!few.some(reason) && ranked.some(reason)) few = [...few, ranked.find(reason)];
  }
  if (!view.hasFirst) few = ranked.filter((system) => few.includes(system));
  const outputs = few.map(output);
  card.append(...outputs);
  if (few.length < ranked.length) {
    const toggle = element("button", "link", `All ${ranked.length} systems`);
    toggle.ariaExpanded = "false";
    toggle.addEventListener("click", () => {
      const expand = toggle.ariaExpanded === "false";
      toggle.ariaExpanded = String(expand);
      toggle.textContent = expand ? "Fewer systems" : `All ${ranked.length} systems`;
      for (const node of card.querySelectorAll(".output")) node.remove();
      card.append(...(expand ? ranked.map(output) : outputs));
    });
    header.append(toggle);
  }
  return card;
}

let listed = null;

async function showPage(wanted) {
  const { segments, view } = listed;
  const myTurn = ++turn;
  byId("list").ariaBusy = "true";
  const pages = Math.max(Math.ceil(segments.length / PAGE_SIZE), 1);
  const page = Math.min(Math.max(Math.round(wanted) || 1, 1), pages);
  const first = (page - 1) * PAGE_SIZE;
  const shown = await Promise.all(segments.slice(first, first + PAGE_SIZE).map(readSegment));
  if (myTurn !== turn) return;
  const count = (number) => number.toLocaleString("en");
  const metric = byId("metric").selectedOptions[0].text;
  const folded = !view.hasFirst && everySystem.length > MOST_SHOWN_UNASKED;
  byId("list").replaceChildren(...shown.map((segment) => drawSegment(segment, view)));
  byId("list").ariaBusy = "false";
  byId("status").textContent = shown.length
    ? `Segments ${count(first + 1)}–${count(first + shown.length)} of ${count(segments.length)}, ` +
      `scored by ${metric}${folded ? ", each with its best and worst output" : ""}.`
    : "No segment matches.";
  byId("pager").hidden = pages === 1;
  byId("pages").textContent = count(pages);
  Object.assign(byId("page"), { value: page, max: pages });
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
}

async function update() {
  const myTurn = ++turn;
  listed = null;
  byId("list").ariaBusy = "true";
  const view = await readView();
  const found = view.search && (await findMatches(view.search, myTurn));
  if (myTurn !== turn) return;
  const segments = [...index.lengths.keys()].filter((i) => (!found || found[i]) && view.passes(i));
  listed = { segments: sorted(segments, view), view };
  await showPage(1);
}

// ---- Controls, and the ways into the list from the rest of the page

function goToList() {
  byId("segments").scrollIntoView();
  byId("status").focus({ preventScroll: true });
}

function openView(values, wholeWords) {
  byId("view").reset();
  for (const [name, value] of Object.entries(values)) form[name].value = value;
  form.whole.checked = wholeWords;
  update();
  goToList();
}

function turnTo(page) {
  if (listed) showPage(page).then(goToList);
}

byId("view").addEventListener("input", update);
byId("view").addEventListener("submit", (event) => event.preventDefault());
byId("metric").addEventListener("change", update);
byId("page").addEventListener("change", () => turnTo(byId("page").valueAsNumber));
byId("previous").addEventListener("click", () => turnTo(byId("page").valueAsNumber - 1));
byId("next").addEventListener("click", () => turnTo(byId("page").valueAsNumber + 1));

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("segments").scrollIntoView();
  form.query.select();
});

// A series is a place by the first metric, which is also the order of the options.
const systemAt = (place) => (everySystem.length > 1 ? form.first.options[Number(place) + 1].value : "");
const systemOf = (node) => systemAt(node.dataset.series);

for (const table of all("#wins table")) {
  const explain = ({ target }) => {
    const hint = target.closest("button")?.title;
    if (hint) table.closest(".card").querySelector(".readout").textContent = hint;
  };
  table.addEventListener("pointerover", explain);
  table.addEventListener("focusin", explain);
  table.addEventListener("click", ({ target }) => {
    const tile = target.closest("button")?.closest("td");
    if (!tile) return;
    const column = table.rows[0].cells[tile.cellIndex];
    openView({ first: systemOf(tile.parentNode), second: systemOf(column) }, false);
  });
}

for (const button of all("#oddities button")) {
  const tile = button.closest("td");
  const oddity = tile.cellIndex - 1; // the name and the ratio come first
  button.addEventListener("click", () =>
    openView({ first: systemOf(tile.parentNode), oddity, sort: "behind" }, false),
  );
}

for (const button of all(".habits button")) {
  typeset(button).addEventListener("click", () => {
    const first = systemAt(byId("writer").value);
    const scope = button.closest("table").dataset.searchIn;
    openView({ first, query: button.textContent, scope, sort: "behind" }, true);
  });
}

await update();
