"""Score lesson 16's passages with GPT-2 and DistilGPT-2, and write mlteach/data/gpt2.json.

Install `torch` and `transformers` in a spare environment, and run `python -m tools.pytorch.score_passages`.
The first run downloads both models, about 900 MB. docs/data.md describes the result.
"""

import json
from pathlib import Path
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]
from transformers import AutoModelForCausalLM, AutoTokenizer  # type: ignore[import-not-found, unused-ignore]

RESULT = Path(__file__).parents[2] / "mlteach" / "data" / "gpt2.json"
MODELS = {"gpt2": "openai-community/gpt2", "distilgpt2": "distilbert/distilgpt2"}
CANDIDATES = 5  # from each model, at each position
DECIMALS = 5

# "alice" is Lewis Carroll's. The others were written for the lesson, in characters that alice.txt also has.
# All have the same number of tokens, so that one slider suits them all.
LENGTH = 26
PASSAGES = {
    "ferry": "The last ferry had already left, so we bought two cups of coffee and sat down on a bench to wait for "
    "the morning.",
    "new name": "Our goat is called Zorbleflax. Whenever I drop a piece of bread, Zorbleflax eats it.",
    "capitals": "As we know, the capital of France is Paris, the capital of Japan is Tokyo, and the capital of Peru "
    "is Lima.",
    "shuffled": "The bench of wait coffee so a had to morning two on left, bought and the ferry down we for cups "
    "already sat last.",
    "alice": "Alice was beginning to get very tired of sitting by her sister on the bank, and of having nothing to "
    "do: once or twice",
}


def log_probabilities(model: Any, ids: Any) -> Any:
    """A row for each token after the first: the log-probability of every token of the vocabulary in its place."""
    with torch.no_grad():
        output = model(ids[None], labels=ids[None])
    log_probs = output.logits[0, :-1].double().log_softmax(dim=1)
    # The library's own loss confirms that each row is paired with the token that it predicts.
    torch.testing.assert_close(torch.nn.functional.nll_loss(log_probs, ids[1:]).float(), output.loss)
    return log_probs


def rounded(values: Any) -> list[float]:
    return [round(value, DECIMALS) for value in values.tolist()]


def score(text: str, tokeniser: Any, models: dict[str, Any]) -> dict[str, Any]:
    # The token that separates documents comes first, so that the passage's own first token is predicted too.
    ids = torch.tensor([tokeniser.bos_token_id, *tokeniser.encode(text)])
    tokens = [tokeniser.decode([token]) for token in ids[1:]]
    assert "".join(tokens) == text, "A token holds part of a character. Keep the passages to ASCII."
    assert len(tokens) == LENGTH, f"This passage has {len(tokens)} tokens, and needs {LENGTH}: {tokens}"
    log_probs = {name: log_probabilities(model, ids) for name, model in models.items()}
    log_p, log_q = log_probs["gpt2"], log_probs["distilgpt2"]

    def likeliest(position: int) -> list[list[Any]]:
        either = {int(token) for table in (log_p, log_q) for token in table[position].topk(CANDIDATES).indices}
        return [
            [tokeniser.decode([token]), *rounded(torch.stack([log_p[position, token], log_q[position, token]]).exp())]
            for token in sorted(either, key=lambda token: -log_p[position, token])
        ]

    return {
        "tokens": tokens,
        "surprise": {name: rounded(-table[range(len(tokens)), ids[1:]]) for name, table in log_probs.items()},
        "entropy": rounded(-(log_p.exp() * log_p).sum(dim=1)),
        "cross_entropy": rounded(-(log_p.exp() * log_q).sum(dim=1)),
        "kl": rounded(torch.nn.functional.kl_div(log_q, log_p, log_target=True, reduction="none").sum(dim=1)),
        "likeliest": [likeliest(position) for position in range(len(tokens))],
    }


def main() -> None:
    tokeniser, students_tokeniser = map(AutoTokenizer.from_pretrained, MODELS.values())
    assert tokeniser.get_vocab() == students_tokeniser.get_vocab(), "A KL needs both models to have the same tokens."
    models = {name: AutoModelForCausalLM.from_pretrained(source).eval() for name, source in MODELS.items()}
    result = {
        "models": {
            name: {"source": MODELS[name], "parameters": model.num_parameters()} for name, model in models.items()
        },
        "vocabulary": len(tokeniser),
        "passages": {name: score(text, tokeniser, models) for name, text in PASSAGES.items()},
    }
    RESULT.write_text(json.dumps(result) + "\n", encoding="utf-8")
    print(f"Wrote {len(PASSAGES)} passages to {RESULT}")


if __name__ == "__main__":
    main()
