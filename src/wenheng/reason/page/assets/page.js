const PAGE = 20;
const { results, bands } = JSON.parse(await unpackText("run"));

const FILTERS = {
  all: () => true,
  wrong: (result) => result.correct === false,
  right: (result) => result.correct === true,
  changed: (result) => (result.attempts[0]?.answer ?? "") !== result.prediction,
};

function stepNode({ text, confidence }, isKept) {
  const known = confidence !== null;
  const band = ["weak", "unsure", "sure"][bands.filter((bound) => confidence >= bound).length];
  const number = element("small", "", known ? confidence.toFixed(2) : "");
  const classes = `step ${known ? band : ""} ${isKept ? "kept" : ""}`;
  return element("div", classes, number, typeset(element("span", "", text.trim())));
}

function attemptNode(attempt, index, result) {
  const outcome = attempt.answer ?? (attempt.is_complete ? "no answer" : "cut off");
  const title = `Solution ${index + 1}: ${outcome}${index === result.chosen ? " (chosen)" : ""}`;
  const node = element("details", "", element("summary", "", title));
  node.open = index === result.chosen || attempt.cut !== null;
  attempt.steps.forEach((step, i) => {
    if (i === attempt.cut) node.append(element("div", "cut", "cut: the next round goes on from here"));
    node.append(stepNode(step, i < attempt.kept));
  });
  return node;
}

function resultNode(result) {
  const heading = element("h3", "", `${result.id}: ${result.prediction || "no answer"} `);
  if (result.correct !== null) {
    const verdict = result.correct ? "right" : "wrong";
    const words = result.correct ? verdict : `wrong; the reference is ${result.reference}`;
    heading.append(element("small", verdict, words));
  }
  return element(
    "article",
    "card result",
    heading,
    typeset(element("p", "question", result.question)),
    element("p", "note", result.error ?? `${result.tokens.generated} tokens generated`),
    ...result.attempts.map((attempt, i) => attemptNode(attempt, i, result)),
  );
}

let matches = [];

function showMore() {
  const shown = byId("results").childElementCount;
  byId("results").append(...matches.slice(shown, shown + PAGE).map(resultNode));
  byId("more").hidden = shown + PAGE >= matches.length;
}

function search() {
  const words = byId("search").value.toLowerCase();
  matches = results
    .filter((result) => result.method === byId("method").value)
    .filter(FILTERS[byId("filter").value])
    .filter((result) => `${result.id} ${result.question}`.toLowerCase().includes(words));
  byId("count").textContent = `${matches.length.toLocaleString("en")} shown`;
  byId("results").replaceChildren();
  showMore();
}

for (const id of ["method", "filter", "search"]) byId(id).addEventListener("input", search);
byId("more").addEventListener("click", showMore);
search();
