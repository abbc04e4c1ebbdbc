"""transformers' `generate` behind HTTP. Usage: python -m benchmarks.generate_server FOLDER ..."""

import sys
from typing import Any

import torch
import waitress
from flask import Flask, request
from transformers import AutoTokenizer, GPT2LMHeadModel


def load_model(folder: str, device: str) -> Any:
    dtype = torch.float32 if device == "cpu" else torch.float16
    model: Any = GPT2LMHeadModel.from_pretrained(folder, dtype=dtype)
    return model.to(device).eval()


def generate(model: Any, prompt: list[int], count: int) -> list[int]:
    tokens = torch.tensor([prompt], device=model.device)
    with torch.inference_mode():
        output = model.generate(
            tokens,
            attention_mask=torch.ones_like(tokens),
            do_sample=False,
            min_new_tokens=count,
            max_new_tokens=count,
            pad_token_id=model.config.eos_token_id,
        )
    return list(output[0, len(prompt) :].tolist())


def main(folder: str, device: str, threads: str, port: str) -> None:
    torch.set_num_threads(int(threads))
    model = load_model(folder, device)
    tokenizer: Any = AutoTokenizer.from_pretrained(folder)
    app = Flask(__name__)

    @app.get("/health")
    def health() -> dict[str, str]:
        return {}

    @app.post("/completion")
    def completion() -> dict[str, Any]:
        asked = request.get_json()
        prompt = [model.config.eos_token_id, *tokenizer(asked["prompt"]).input_ids]
        content = tokenizer.decode(generate(model, prompt, asked["n_predict"]))
        return {"content": content, "tokens_evaluated": len(prompt)}

    waitress.serve(app, host="127.0.0.1", port=int(port), threads=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
