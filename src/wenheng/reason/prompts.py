"""The words that are put to the model, in the language of the question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wenheng.core.errors import OptionError
from wenheng.core.scripts import Census, Script
from wenheng.core.surrogates import replace_surrogates
from wenheng.models.generation import Message
from wenheng.reason.answers.statements import has_marker

PLACE = "{question}"


class Wording(NamedTuple):
    # It has no sample answer in it, because small models copy one: "The answer is N".
    instruction: str
    conclusion: str
    criticise: str
    improve: str
    go_on: str


_ENGLISH = Wording(
    'Reason step by step, one short step a line. End with a line that starts with "The answer is".',
    "The answer is {}.",
    "Review your solution, and name any mistakes in it.",
    'Now write the solution again without those mistakes. End with "The answer is".',
    "The solution starts as follows. Write the rest of it.",
)
_CHINESE = Wording(
    "请一步一步推理，每行写一个简短的步骤。最后一行以“答案是”开头。",
    "答案是{}。",
    "请检查你的解答，指出其中的错误。",
    "请改正这些错误，重新写出解答。最后一行以“答案是”开头。",
    "解答的开头如下，请接着写完。",
)


def wording_for(text: str) -> Wording:
    census = Census()
    census.update([text])
    return _CHINESE if census.script() is Script.CHINESE else _ENGLISH


class Example(NamedTuple):
    question: str
    solution: str
    answer: str = ""

    def reply(self) -> str:
        if not self.answer or has_marker(self.solution):
            return self.solution
        conclusion = wording_for(self.question).conclusion.format(self.answer)
        return f"{self.solution}\n{conclusion}".lstrip()


@dataclass(frozen=True)
class Prompt:
    """Examples become earlier turns of the chat. A template replaces our instruction."""

    template: str | None = None
    system: str | None = None
    examples: tuple[Example, ...] = ()

    def __post_init__(self) -> None:
        if self.template is not None and PLACE not in self.template:
            raise OptionError(f"The prompt must have {PLACE} where the question goes.")

    def _ask(self, question: str, is_first: bool) -> Message:
        if self.template is not None:
            return Message("user", replace_surrogates(self.template).replace(PLACE, question))
        # Once, and at the start: questions then share all that comes before them.
        lead = f"{wording_for(question).instruction}\n\n" if is_first else ""
        return Message("user", lead + question)

    def messages(self, question: str, history: Sequence[Message] = ()) -> tuple[Message, ...]:
        """`history` is a client's earlier turns. Its system message takes the place of ours."""
        messages = [message for message in history if message.role == "system"]
        if self.system and not messages:
            messages.append(Message("system", replace_surrogates(self.system)))
        for i, example in enumerate(self.examples):
            messages += [self._ask(example.question, i == 0), Message("assistant", example.reply())]
        messages += [message for message in history if message.role != "system"]
        return (*messages, self._ask(question, not self.examples))
