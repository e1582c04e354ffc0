"""How servers differ, past the OpenAI interface that they share."""

from typing import Any, NamedTuple


class Dialect(NamedTuple):
    """The defaults suit a server that we do not know, which may refuse any field but OpenAI's."""

    continues: bool = False
    gives_probabilities: bool = False
    fields: dict[str, Any] = {}  # noqa: RUF012
    limit_field: str = "max_tokens"


# Asks for the last message to be continued. vLLM's fields, which llama.cpp and SGLang also take.
CONTINUING = {"continue_final_message": True, "add_generation_prompt": False}

# These servers would otherwise truncate the distribution, each in its own way.
_WHOLE_DISTRIBUTION = {"top_p": 1, "top_k": -1, "min_p": 0}

# By the `owned_by` of the server's /models. Where it can be, <think> is left in the text.
BY_OWNER = {
    "llamacpp": Dialect(True, True, _WHOLE_DISTRIBUTION | {"reasoning_format": "none"}),
    "sglang": Dialect(True, True, _WHOLE_DISTRIBUTION | {"separate_reasoning": False}),
    "vllm": Dialect(True, True, _WHOLE_DISTRIBUTION),
}
OPENAI = Dialect(limit_field="max_completion_tokens")
