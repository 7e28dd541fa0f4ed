"""Keep AllenNLP's `pretrained_transformer` tokenizer and indexers working on transformers 5."""

from typing import Any


def restore_old_interface(cached_transformers: Any) -> None:
    """Only the tokenizers that AllenNLP loads are changed, and none of transformers' classes."""
    import transformers

    if hasattr(transformers.PreTrainedTokenizerBase, "encode_plus"):
        return
    stock_get = cached_transformers.get_tokenizer

    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        # Once ignored at construction, and now refused. AllenNLP repeats it in every call.
        kwargs.pop("add_special_tokens", None)
        tokenizer = stock_get(model_name, **kwargs)
        tokenizer.encode_plus = tokenizer.__call__  # removed; the call takes the same arguments
        return tokenizer

    cached_transformers.get_tokenizer = get_tokenizer
