"""Keep AllenNLP's `pretrained_transformer` tokenizer and indexers working on transformers 5."""

from typing import Any


def restore_old_interface(cached_transformers: Any) -> None:
    import transformers

    base = transformers.PreTrainedTokenizerBase
    if hasattr(base, "encode_plus"):
        return
    base.encode_plus = base.__call__  # removed; the call takes the same arguments
    get_tokenizer = cached_transformers.get_tokenizer

    def get_without_flag(model_name: str, **kwargs: Any) -> Any:
        # Once ignored at construction, and now refused. AllenNLP repeats it in every call.
        kwargs.pop("add_special_tokens", None)
        return get_tokenizer(model_name, **kwargs)

    cached_transformers.get_tokenizer = get_without_flag
