"""Fetches a small Llama or BERT model from Hugging Face, and writes it as the GGUF file that llama-server loads.

Usage: convert-model.py NAME REVISION FILE. It knows only what the two models of `make test-ai` need.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Tensors = dict[str, NDArray[np.float32]]
Settings = dict[str, Any]


def read_safetensors(path: Path) -> Tensors:
    """The file is a 64-bit length, a JSON table of that length, and the data. Tensors of integers are left out."""
    data = memoryview(path.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    table = json.loads(bytes(data[8:start]))
    table.pop("__metadata__", None)
    tensors: Tensors = {}
    for name, entry in table.items():
        low, high = entry["data_offsets"]
        raw = data[start + low : start + high]
        if entry["dtype"] == "F32":
            tensors[name] = np.frombuffer(raw, "<f4").reshape(entry["shape"])
        elif entry["dtype"] == "BF16":  # The upper half of a 32-bit float.
            tensors[name] = (np.frombuffer(raw, "<u2").astype("<u4") << 16).view("<f4").reshape(entry["shape"])
        elif entry["dtype"] != "I64":
            sys.exit(f"{name} is of the type {entry['dtype']}, which cannot be converted")
    return tensors


def vocabulary(tokenizer: Settings) -> tuple[list[str], list[gguf.TokenType]]:
    numbers = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(numbers, key=numbers.get)
    return tokens, [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]


def interleaved(weights: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """Transformers rotates row i of a head together with row i + half. llama.cpp rotates neighbours."""
    half = head_size // 2
    heads = range(0, len(weights), head_size)
    return weights[[head + row + offset for head in heads for row in range(half) for offset in (0, half)]]


def describe_llama(writer: gguf.GGUFWriter, config: Settings, folder: Path, tensors: Tensors) -> None:
    head_size = config["hidden_size"] // config["num_attention_heads"]
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(head_size)
    for name in tensors:
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensors[name] = interleaved(tensors[name], head_size)

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens, types = vocabulary(tokenizer)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


def describe_bert(writer: gguf.GGUFWriter, config: Settings, folder: Path, tensors: Tensors) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    # A sentence's vector is the mean of its tokens', so BERT's own pooling layer has no use.
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    del tensors["pooler.dense.weight"], tensors["pooler.dense.bias"]

    tokens, types = vocabulary(json.loads((folder / "tokenizer.json").read_bytes()))
    writer.add_tokenizer_model("bert")
    # WordPiece marks the pieces that continue a word. llama.cpp marks those that begin one.
    writer.add_token_list(
        [
            token if kind == gguf.TokenType.CONTROL else token[2:] if token.startswith("##") else "\u2581" + token
            for token, kind in zip(tokens, types, strict=True)
        ]
    )
    writer.add_token_types(types)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_bos_token_id(tokens.index("[CLS]"))
    writer.add_sep_token_id(tokens.index("[SEP]"))
    writer.add_unk_token_id(tokens.index("[UNK]"))


def convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    architecture, describe = {
        "llama": (gguf.MODEL_ARCH.LLAMA, describe_llama),
        "bert": (gguf.MODEL_ARCH.BERT, describe_bert),
    }[config["model_type"]]
    tensors = read_safetensors(folder / "model.safetensors")

    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    describe(writer, config, folder, tensors)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for source, weights in tensors.items():
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            sys.exit(f"GGUF has no name for {source}")
        # In 32 bits, which lose nothing. conda-forge's build has no vector code for 16, and is slower with them.
        writer.add_tensor(name, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main(name: str, revision: str, target: str) -> None:
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    with tempfile.TemporaryDirectory(dir=Path(target).parent) as scratch:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=files, cache_dir=scratch))
        # Renamed last, so that a file which is there is whole.
        convert(folder, Path(scratch, "model.gguf"))
        Path(scratch, "model.gguf").rename(target)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
