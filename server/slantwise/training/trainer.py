"""Trains `base + domain + sign * direction`, so that every text serves all three models."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from tqdm import tqdm
from transformers import GPT2LMHeadModel, get_linear_schedule_with_warmup

from slantwise.engine.checkpoint import Checkpoint
from slantwise.training import examples
from slantwise.training.corpus import Text
from slantwise.training.examples import Example
from slantwise.training.recipe import Recipe

# For each part, PEFT's tensors by name.
Parts = dict[str, dict[str, np.ndarray]]

FUSED_GELU = {"tanh": "gelu_pytorch_tanh", "none": "gelu"}
NOT_LEARNED = -100
STEPS_BETWEEN_SAVES = 100
WARM_UP_SHARE = 0.05


def train(
    base: Checkpoint, texts: list[Text], recipe: Recipe, save: Callable[[Parts], None]
) -> None:
    """Calls `save` as it goes, so that an interruption does not lose the work."""
    set_seed(recipe.seed)
    tokenizer = base.tokenizer()

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    trainer = _Trainer(base, recipe, save)
    trainer.run_stage(
        "Whole texts",
        _batches(examples.passages(texts, encode, recipe), recipe.passage_batch),
        ("domain", "direction"),
        recipe.passage_steps,
        recipe.passage_learning_rate,
    )
    trainer.run_stage(
        "Strong sentences",
        _batches(examples.strong_sentences(texts, encode, recipe), recipe.sentence_batch),
        ("direction",),
        recipe.sentence_steps,
        recipe.sentence_learning_rate,
    )


def lora_config(rank: int) -> LoraConfig:
    # With alpha equal to the rank, a part is exactly B @ A, with no scale to carry around.
    return LoraConfig(
        r=rank, lora_alpha=rank, target_modules=["c_attn", "c_proj", "c_fc"], fan_in_fan_out=True
    )


def _batches(stream: Iterator[Example], size: int) -> Iterator[list[Example]]:
    while True:
        yield list(islice(stream, size))


class _Trainer:
    def __init__(self, base: Checkpoint, recipe: Recipe, save: Callable[[Parts], None]) -> None:
        self._save = save
        self._accelerator = Accelerator(mixed_precision="bf16" if recipe.bf16 else "no")
        gpt2 = GPT2LMHeadModel.from_pretrained(
            base.folder,
            use_safetensors=True,
            dtype=torch.float32,
            # The checkpoint's own function, as one fused kernel.
            activation_function=FUSED_GELU[base.config.gelu_approximation],
        )
        model: Any = get_peft_model(gpt2, lora_config(recipe.domain_rank), "domain")
        self._model = model
        self._model.add_adapter("direction", lora_config(recipe.direction_rank))
        self._model.base_model.set_adapter(["domain", "direction"])
        self._model.to(self._accelerator.device).eval()  # no dropout: each text is read once
        head_type = torch.bfloat16 if recipe.bf16 else torch.float32
        self._head = torch.from_numpy(base.centred_head()).to(self._accelerator.device, head_type)
        self._signs = torch.empty(0)  # [batch, 1, 1]
        for name, module in self._model.named_modules():
            if name.endswith("lora_A.direction"):
                module.register_forward_hook(lambda _, __, out: out * self._signs.to(out.dtype))

    def run_stage(
        self,
        title: str,
        batches: Iterator[list[Example]],
        parts: tuple[str, ...],
        steps: int,
        learning_rate: float,
    ) -> None:
        for name, parameter in self._model.named_parameters():
            parameter.requires_grad_(any(f".{part}." in name for part in parts))
        learned = [parameter for parameter in self._model.parameters() if parameter.requires_grad]
        optimizer = self._accelerator.prepare(torch.optim.AdamW(learned, lr=learning_rate))
        schedule = get_linear_schedule_with_warmup(optimizer, int(steps * WARM_UP_SHARE), steps)
        progress = tqdm(islice(batches, steps), desc=title, total=steps, unit="step")
        for step, batch in enumerate(progress, 1):
            loss = self._loss(batch)
            self._accelerator.backward(loss)
            self._accelerator.clip_grad_norm_(learned, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
            if step % STEPS_BETWEEN_SAVES == 0 or step == steps:
                self._save({part: self._tensors(part) for part in ("domain", "direction")})

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        start = self._model.config.eos_token_id
        tokens = self._padded([[start, *e.context, *e.target] for e in batch], start)
        labels = self._padded(
            [[NOT_LEARNED] * len(e.context) + e.target for e in batch], NOT_LEARNED
        )
        self._signs = torch.tensor([e.sign for e in batch], device=tokens.device).view(-1, 1, 1)
        learned = labels != NOT_LEARNED
        with self._accelerator.autocast():
            hidden = self._model.transformer(tokens[:, :-1], use_cache=False).last_hidden_state
            scores = hidden[learned] @ self._head.T
        return torch.nn.functional.cross_entropy(scores.float(), labels[learned])

    def _padded(self, rows: list[list[int]], filler: int) -> torch.Tensor:
        width = max(map(len, rows))
        padded = [row + [filler] * (width - len(row)) for row in rows]
        return torch.tensor(padded, device=self._accelerator.device)

    def _tensors(self, part: str) -> dict[str, np.ndarray]:
        state = get_peft_model_state_dict(self._model, adapter_name=part)
        return {name: tensor.detach().cpu().half().numpy() for name, tensor in state.items()}
