"""The default model, which follows the references' language."""

import re
from collections import Counter

import regex

from wenheng.core.scripts import Census, Script
from wenheng.score.bertscore.references import references_in
from wenheng.score.corpus import References

MODELS = {
    "en": "roberta-large",
    "en-sci": "allenai/scibert_scivocab_uncased",
    "zh": "bert-base-chinese",
    "tr": "dbmdz/bert-base-turkish-cased",
}
MULTILINGUAL = "bert-base-multilingual-cased"
_SYNONYMS = {"eng": "en", "tur": "tr"} | dict.fromkeys(["zho", "chi", "cmn", "cn"], "zh")

_ENGLISH = """
    the and of to that it with this you are were have has had not be been from they she his her
    what which would there their at by but
"""
# Common words of other languages in Latin script that are not also English words.
_FOREIGN = """
    der das und ist nicht ein eine ich sie mit auf zu von dem sich le les des est une et du je il
    pas que qui dans sur avec el los las una por para es se del como de la en che di della sono uma
    um os het een niet ik zijn och att det som og ikke er jest nie na ze ve bir bu yang dan ini itu
    dengan tidak ja ei oli az egy ang mga ng ya wa kwa ni
"""
_LOANWORDS = """
    café naïve naïveté résumé cliché fiancé fiancée façade décor déjà entrée sauté sautéed purée
    soufflé crème crêpe jalapeño piñata protégé exposé touché communiqué attaché début rosé
"""
_BORROWED = frozenset(_LOANWORDS.split())
_EVIDENCE = dict.fromkeys(_ENGLISH.split(), "en") | dict.fromkeys(_FOREIGN.split(), "foreign")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NOT_LATIN = regex.compile(r"[^\p{Latin}\p{M}]")
_HAN = regex.compile(r"\p{Han}")
# As in Rio de Janeiro.
_INSIDE_NAME = regex.compile(r"(?<=\p{Lu}\p{L}{1,20} )(?:de|del|der|di|du|la|von)(?= \p{Lu})")
_BORROWED_PHRASE = re.compile(
    r"\b(?:et (?:al|cetera)|per se|de (?:facto|jure)|en (?:route|masse)|[aà] la carte)\b"
)
# As in os.path, a file's name or an address.
_CODE = re.compile(r"[a-z][._/@][a-z]")
_TURKISH = re.compile("[ığ]")


def language_code(lang: str) -> str:
    return re.split("[-_]", lang.lower())[0]


def model_for(lang: str) -> str:
    whole, code = lang.lower().replace("_", "-"), language_code(lang)
    return MODELS.get(whole) or MODELS.get(_SYNONYMS.get(code, code), MULTILINGUAL)


def _words(text: str) -> list[str]:
    """Those that may tell the language."""
    prose = " ".join(part for part in text.split() if not _CODE.search(part))
    return list(_WORD.findall(_BORROWED_PHRASE.sub("", _INSIDE_NAME.sub("", prose))))


def _evidence(word: str) -> str:
    if word.isascii():
        # Capitalised, a foreign word is likely part of a name, such as Los Angeles.
        return "en" if _EVIDENCE.get(word.lower()) == "en" else _EVIDENCE.get(word, "none")
    is_symbol = len(word) == 1 and ("\u0391" <= word <= "\u03c9" or word == "\u00b5")  # Greek
    if is_symbol or word.removesuffix("s") in _BORROWED or word in _BORROWED:
        return "none"
    if _TURKISH.search(word):
        return "tr"
    # A capital suggests a name, such as Müller, which says nothing of the language around it.
    return "none" if word[0].isupper() and not _NOT_LATIN.search(word) else "foreign"


def default_model(references: References) -> str:
    """English unless there is more evidence against it, so that short answers count as English."""
    census = Census()
    votes: Counter[str] = Counter()
    texts = texts_with_han = 0
    for entries in references.reference_batches():
        census.update(entries)
        for text in references_in(entries):
            texts += bool(text.strip())
            texts_with_han += bool(_HAN.search(text))
            for word in _words(text):
                votes[_evidence(word)] += 1
    if census.script() is not Script.SPACED:
        is_chinese = census.script() is Script.CHINESE
        # A bilingual test set needs a model that reads both languages.
        is_mixed = 3 * texts_with_han < 2 * texts
        return MODELS["zh"] if is_chinese and not is_mixed else MULTILINGUAL
    if 10 * votes["tr"] > votes.total():
        return MODELS["tr"]
    is_foreign = 2 * votes["foreign"] > votes["en"] and 25 * votes["foreign"] > votes.total()
    return MULTILINGUAL if is_foreign else MODELS["en"]
