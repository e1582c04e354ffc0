"""The words that rouge-chinese sees when LLaMA-Factory hands it jieba's output."""

import re
import warnings
from dataclasses import dataclass
from functools import cache, cached_property

from wenheng.core.extras import require
from wenheng.score.tokenizers.external import External
from wenheng.score.tokenizers.tokenizer import Tokenizer

# jieba has put a space after each mark, so rouge-chinese's rules for quotes and …… never apply.
_SENTENCE_END = re.compile(r"([。！？?]|\.{6})(.)", re.DOTALL)
# rouge-chinese counts a sentence of white space as a word. This stands for it: no word has a space.
_BLANK = " "


@cache
def _load() -> External:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about its own escape sequences and imports
        jieba = require("jieba", "tokenizers", "LLaMA-Factory's ROUGE")
    # A cutter of our own is safe from the caller's user dictionaries. Filling it by hand skips
    # jieba's log lines and its cache in the shared temporary folder, which anyone could replace.
    cutter = jieba.Tokenizer()
    cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())
    cutter.initialized = True

    def split(text: str) -> list[str]:
        marked = _SENTENCE_END.sub("\\1\n\\2", " ".join(cutter.cut(text))).rstrip()
        sentences = filter(None, marked.split("\n"))
        return [word for sentence in sentences for word in sentence.split() or [_BLANK]]

    return External(split, f"jieba={jieba.__version__}")


@dataclass(frozen=True)
class RougeChineseTokenizer(Tokenizer):
    """Uses jieba itself: rjieba, which is faster, may break a tie between words another way."""

    @cached_property
    def external(self) -> External:
        return _load()
