"""Real Transformers models with random weights, small enough to build in milliseconds."""

import math
import string

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

VOCABULARY = 300
CONTEXT = 32
TEXTS = [
    "Hi",
    "The tide came in.",
    "今天天气很好。",
    "a",
    "Red kites fly high today",
    "Two  spaces",
    "The tide went out.",
]
_SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "max_position_embeddings": CONTEXT,
    "initializer_range": 0.4,  # so that predictions depend strongly on context
    "pad_token_id": 1,
    "bos_token_id": 0,
    "eos_token_id": 2,
}


def byte_tokenizer(bos=True, **options):
    """One token a byte, and no pad token."""
    tokens = ["<s>", "<unused>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({token: i for i, token in enumerate(tokens)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>" if bos else None, eos_token="</s>", **options
    )


def bert_tokenizer():
    """One token a character."""
    letters = string.ascii_letters + string.digits
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,今天气很好不。"]
    tokens += [f"##{letter}" for letter in letters]
    vocabulary = {token: i for i, token in enumerate(tokens)}
    return transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)


def network(kind, auto_class=transformers.AutoModelForCausalLM, **changes):
    """A change to None drops a size that this kind of model does not have."""
    sizes = {key: value for key, value in (_SIZES | changes).items() if value is not None}
    torch.manual_seed(0)
    return auto_class.from_config(transformers.AutoConfig.for_model(kind, **sizes)).eval()


def save(folder, model, tokenizer):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def masked_network(kind="bert", **changes):
    return network(kind, transformers.AutoModelForMaskedLM, **changes)


@torch.no_grad()
def plain_loop(model, tokenizer, texts):
    """Each text's nats and scored tokens: one text at a time, whole logits, no padding."""
    results = []
    for text in texts:
        ids = tokenizer(text, add_special_tokens=False)["input_ids"]
        ids = [tokenizer.bos_token_id] * bool(tokenizer.bos_token) + ids
        logits = model(input_ids=torch.tensor([ids])).logits[0].double().log_softmax(-1)
        results.append((-sum(logits[i, t].item() for i, t in enumerate(ids[1:])), len(ids) - 1))
    return results


def corpus_perplexity(results):
    nats, tokens = map(sum, zip(*results, strict=True))
    return math.exp(nats / tokens)
