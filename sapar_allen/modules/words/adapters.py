"""Low-rank adapters (Hu et al. 2021): a frozen matrix W acts as W + 2BA, and A and B learn."""

from torch import nn

ADAPTER_GAIN = 2


def add_adapters(transformer: nn.Module, rank: int) -> None:
    """Freeze the encoder, and put an adapter on each of its linear layers."""
    import peft

    layers = [name for name, module in transformer.named_modules() if isinstance(module, nn.Linear)]
    config = peft.LoraConfig(r=rank, lora_alpha=ADAPTER_GAIN * rank, target_modules=layers)
    peft.inject_adapter_in_model(config, transformer)


def merge_adapters(transformer: nn.Module) -> None:
    """Put a plain linear layer, with the same effect, in the place of each adapted one."""
    for module in list(transformer.modules()):
        for name, child in module.named_children():
            if hasattr(child, "lora_A"):
                child.merge()  # type: ignore[operator]
                setattr(module, name, child.base_layer)
