"""The report as a reader meets it, in headless Chromium."""

import json

import pytest

import wenheng
from benchmarks.browser import CHROMIUM, chromium, wait_for_list
from wenheng.score import corpus

pytestmark = [
    pytest.mark.compiled,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH"),
]
REFS = [f"the cat number{i} sat on the mat" for i in range(45)]
GOOD = [*REFS[:7], "the cat number7 sat on a mat", *REFS[8:]]
POOR = [text.replace("sat", "perched") for text in REFS]
POOR[30], POOR[40] = "", "the cat " * 10


class Reader:
    """Any error, any breach of the page's policy and any request lands in `problems`."""

    def __init__(self, page, folder):
        self.page, self.folder, self.problems = page, folder, []
        page.on("pageerror", self.problems.append)
        page.on("console", lambda message: self.problems.append(message.text))
        page.on("request", lambda r: r.is_navigation_request() or self.problems.append(r.url))

    def open(self, *arguments, **options):
        wenheng.compare(*arguments, **options).write_report(self.folder / "report.html")
        self.load()

    def load(self):
        self.page.goto((self.folder / "report.html").as_uri())
        wait_for_list(self.page)

    def texts(self, selector):
        wait_for_list(self.page)
        return self.page.locator(selector).all_text_contents()

    def listed(self):
        return [int(title[1:]) for title in self.texts(".segment h3")]

    def choose(self, **values):
        for name, label in values.items():
            self.page.select_option(f"[name={name}], select#{name}", label=label)
        return self.listed()

    def search(self, query):
        self.page.fill("[name=query]", query)
        return self.listed()

    def press(self, selector):
        self.page.locator(selector).filter(visible=True).first.click()
        return self.listed()


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        yield browser.new_context()


@pytest.fixture
def reader(context, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "MOST_BATCH_SEGMENTS", 16)  # so that there are several blocks
    with context.new_page() as page:
        reader = Reader(page, tmp_path)
        yield reader
    assert reader.problems == []


def test_sorting_and_paging(reader):
    reader.open({"poor": POOR, "good": GOOD}, REFS, ["bleu", "ter"])
    assert reader.texts("#scores tbody th") == ["good", "poor"] * 2
    assert reader.listed()[:2] == [31, 41]
    assert reader.choose(metric="ter")[:2] == [41, 31]
    assert reader.texts(".segment:first-child .output .score") == ["0.00", "242.86"]
    assert reader.choose(first="good", second="poor", sort="largest loss")[0] == 8
    assert reader.choose(sort="input order") == list(range(1, 21))
    assert reader.press("#next") == list(range(21, 41))
    assert reader.press("#next") == list(range(41, 46))
    assert reader.page.is_disabled("#next")


def test_searching_and_filtering(reader):
    sources = [f"第{i}只猫 (a+b)" for i in range(45)]
    reader.open({"poor": POOR, "good": GOOD}, REFS, sources=sources, group_by="x y z".split() * 15)
    reader.choose(sort="input order")
    assert reader.search("NUMBER4") == [5, 41, 42, 43, 44, 45]
    assert set(reader.texts(".found")) == {"number4"}
    assert reader.choose(group="y") == [5, 41, 44]
    assert reader.press("[name=whole]") == [5]
    reader.choose(group="all")
    assert reader.search("第33只猫 (a+") == [34]
    assert reader.choose(scope="the references") == []
    assert reader.texts("#status") == ["No segment matches."]
    assert reader.search("#18") == [18]


def test_tables_lead_to_their_segments(reader):
    reader.open({"poor": POOR, "good": GOOD}, REFS, ["chrf"])
    assert reader.press("#oddities td:nth-child(3) button") == [31]
    assert reader.press("#oddities td:nth-child(5) button") == [41]
    reader.press("#wins tbody tr:last-child button")
    assert reader.texts(".segment:first-child .output .who") == ["poor", "good"]
    reader.choose(writer="poor")
    reader.press(".habits button")
    assert reader.texts(".habits:visible tbody tr:first-child > *")[:2] == [
        "perched on the mat",
        "43",
    ]
    assert "of 43," in reader.texts("#status")[0]


def test_an_n_gram_is_found_however_its_punctuation_is_spaced(reader):
    reader.open({"a": ["x well, y", "z well , w", "v well,u"]}, ["x y", "z w", "v u"])
    assert sorted(reader.press(".habits button")) == [1, 2, 3]


def test_matches_direction_and_language_in_each_script(reader):
    outputs = ["😀 今天天气不好", "猫が走る", "iPhone שלום עולם גדול", ""]
    refs = [["今天天气很好", "😀"], "猫が寝る", "שלום עולם", "rain"]
    reader.open({"one": outputs}, refs, ["chrf"])
    assert reader.listed()[0] == 4
    assert reader.texts("#wins") == []
    reader.choose(sort="input order")
    assert reader.texts(".output .text") == outputs
    assert reader.texts(".output mark") == ["😀", "今天天气", "好", "猫が", "る", "שלום עולם"]
    assert reader.texts("#list .missed") == ["很", "寝", "rain"]
    settings = reader.page.locator(".output .text").evaluate_all("a => a.map(n => n.lang + n.dir)")
    assert settings == ["zhltr", "jaltr", "rtl", "ltr"]


def test_ten_systems_fold_and_fit_a_phone(reader):
    systems = {f"checkpoint_with_a_long_name_{i}": POOR[: 4 * i] + GOOD[4 * i :] for i in range(10)}
    reader.page.set_viewport_size({"width": 360, "height": 700})
    reader.open(systems, REFS)
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 360
    assert len(reader.texts(".segment:first-child .output")) == 2
    reader.press(".segment button")
    assert sorted(reader.texts(".segment:first-child .output .who")) == list(systems)


def test_a_runaway_output_is_cut_until_asked_for(reader):
    output = "a" + "😀" * 4000
    reader.open({"a": [output]}, ["😀"], ["chrf"])
    assert reader.texts(".output .text") == [output[:2500] + "… show the rest"]
    reader.press(".text button")
    assert reader.texts(".output .text") == [output]


def test_tokens_and_a_function_as_the_metric(reader):
    reader.open({"a": [[5, 17, 9]]}, [[5, 17, 2]], [wenheng.BLEU(pretokenized=True)])
    assert reader.texts(".output mark") == ["5 17"]
    reader.open({"a": ["one two"]}, ["one"], [lambda hypothesis, reference: len(hypothesis)])
    assert reader.texts(".output .score") == ["7.0000"]


def test_fields_from_the_command_line(reader, cli):
    for name, outputs in (("a", GOOD), ("b", POOR)):
        records = [
            {
                "id": f"doc-{i}",
                "prediction": f"<think>hmm</think>{text}",
                "reference": REFS[i],
                "src": f"猫{i}",
                "errors": i,
                "rating": None if i == 3 else 100 if (name, i) == ("b", 35) else -i,
            }
            for i, text in enumerate(outputs)
        ]
        (reader.folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    options = "--id-field id --source src --scores errors --lower-is-better errors --human rating"
    result = cli("score", "a.jsonl", "b.jsonl", *options.split(), "--report", "report.html")
    assert result.exit_code == 0, result.stderr
    reader.load()
    assert "45 of 45 segments have a <think> block" in reader.texts(".notes")[0]
    assert reader.choose(metric="errors", sort="disagreement with humans")[0] == 36
    assert reader.texts(".segment:first-child .text") == ["猫35", REFS[35], GOOD[35], POOR[35]]
    assert reader.texts(".segment:first-child .output .human") == ["human -35", "human 100"]
    assert reader.search("doc-3")[-1] == 4
    assert reader.texts(".segment:last-child .output .human") == ["", ""]


def test_text_that_looks_like_markup_stays_text(reader):
    text = "</script></title><q id='x'>\"&amp; {{ 7 * 7 }} <!-- <script>document.write(1)"
    columns = {"sources": [text] * 3, "group_by": [text] * 3, "scores": {text: [[1, 2, 3]]}}
    name = text.replace("/", "")
    reader.open({name: [text] * 3}, ["a\x1fb\x1ec"] * 3, **columns)
    assert reader.texts(".segment:first-child .text") == [text, "a␟b␞c", text]
    assert reader.texts("#metric option")[-1] == text
    assert reader.page.title().startswith(name)
    assert reader.texts("q") == []


def test_the_policy_stops_any_other_script(reader):
    reader.open({"a": ["x"]}, ["x"])
    with (reader.folder / "report.html").open("a") as file:
        file.write("<script>document.title = 'changed'</script>")
    reader.load()
    assert reader.page.title() != "changed"
    assert "Content Security Policy" in reader.problems.pop()
