"""Text to token ids and back, without importing transformers."""

from collections.abc import Sequence

from tokenizers import Tokenizer

_TEXTS_AT_ONCE = 256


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
        """A few hundred at a time, and one object an id, so that a corpus takes 8 bytes a token."""
        shared = list(range(self.tokenizer.get_vocab_size()))
        return [
            list(map(shared.__getitem__, encoding.ids))
            for start in range(0, len(texts), _TEXTS_AT_ONCE)
            for encoding in self.tokenizer.encode_batch_fast(
                texts[start : start + _TEXTS_AT_ONCE], add_special_tokens=False
            )
        ]

    def token_texts(self) -> list[str]:
        """Each token on its own. A special token has no text."""
        ids = [[token] for token in range(self.tokenizer.get_vocab_size())]
        return list(self.tokenizer.decode_batch(ids))

    def decode(self, ids: Sequence[int]) -> str:
        return str(self.tokenizer.decode(ids))
