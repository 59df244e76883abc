"""Loading a pretrained model onto the best device at hand."""

from pathlib import Path
from typing import Any

import torch
import transformers

from politicit.errors import PoliticitError
from politicit.version import SEED
from politicit.wording import printable

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _has_bfloat16() -> bool:
    """Whether the hardware has bfloat16. It is three times as fast there, but slow if emulated."""
    if DEVICE.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return DEVICE.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


FAST = torch.bfloat16 if _has_bfloat16() else torch.float32


def load(kind: Any, name: str, **options: Any) -> Any:
    """A pretrained model, tokenizer or configuration, by its name or folder.

    `kind` is one of transformers' Auto classes. Whatever it makes anew is seeded.
    """
    transformers.set_seed(SEED)
    # It would list the pretraining head and the layers that are left out on purpose.
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        cause = printable(str(error).strip().partition("\n")[0], 200)
        advice = (
            "It needs the files that `save_pretrained` writes, for the model and its tokenizer."
            if Path(name).is_dir()
            else "Check the name. Without a network, run `hf download NAME --local-dir FOLDER` "
            "elsewhere, and name that folder as the model."
        )
        raise PoliticitError(
            f"The model {printable(name, 200)} could not be loaded: {cause}\n{advice}"
        ) from None
