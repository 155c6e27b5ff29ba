"""Text to token ids and back, without importing transformers."""

from collections.abc import Sequence

from tokenizers import Tokenizer


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer, end_id: int) -> None:
        # Typed by a person, "<|endoftext|>" is thirteen characters and ends nothing.
        tokenizer.encode_special_tokens = True
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.end_id = end_id

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        return [e.ids for e in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def token_texts(self) -> list[str]:
        """Each token on its own. A special token has no text."""
        ids = [[token] for token in range(self.tokenizer.get_vocab_size())]
        return list(self.tokenizer.decode_batch(ids))

    def decode(self, ids: Sequence[int]) -> str:
        return str(self.tokenizer.decode(ids))
