"""From a model's logits to a draft."""
