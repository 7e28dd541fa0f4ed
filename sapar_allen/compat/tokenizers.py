"""Keep AllenNLP's `pretrained_transformer` tokenizer and indexers working on new transformers."""

from typing import Any


def restore_old_interface(cached_transformers: Any) -> None:
    """Patch AllenNLP's loading of tokenizers, so that they take the calls of transformers 4.

    Only the tokenizers that AllenNLP loads are changed, and none of transformers' classes.
    """
    stock_get = cached_transformers.get_tokenizer

    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        # Once ignored at construction, and now refused. AllenNLP repeats it in every call.
        kwargs.pop("add_special_tokens", None)
        tokenizer = stock_get(model_name, **kwargs)
        if not hasattr(tokenizer, "encode_plus"):  # the call takes the same arguments
            tokenizer.encode_plus = tokenizer.__call__
        return tokenizer

    cached_transformers.get_tokenizer = get_tokenizer
