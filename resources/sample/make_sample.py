"""Writes sample.h5 beside this file. Needs torch, transformers, h5py and pillow, and downloads two models."""

import io
import tomllib
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from landscape import draw_landscape
from numpy.typing import NDArray
from PIL.Image import Image
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

HERE = Path(__file__).parent
TEXT_MODEL = "colbert-ir/colbertv2.0"
IMAGE_MODEL = "facebook/dinov2-small"
DOCUMENT_MARKER = "[unused1]"
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)


@dataclass
class EmbeddingSet:
    name: str
    vectors: NDArray[np.float32]
    tokens: list[str]
    grid: tuple[int, int, int] = (0, 0, 0)
    image: bytes = b""


def unit_rows(vectors: torch.Tensor) -> NDArray[np.float32]:
    return torch.nn.functional.normalize(vectors, dim=1).numpy()


def embed_passages(passages: dict[str, str]) -> list[EmbeddingSet]:
    """ColBERT's document encoding, with the punctuation kept so that the text can be read."""
    tokenizer = AutoTokenizer.from_pretrained(TEXT_MODEL)
    encoder = AutoModel.from_pretrained(TEXT_MODEL).eval()
    projection = load_file(hf_hub_download(TEXT_MODEL, "model.safetensors"))["linear.weight"]
    sets = []
    for name, text in passages.items():
        pieces = tokenizer.tokenize(text)
        ids = tokenizer.convert_tokens_to_ids(["[CLS]", DOCUMENT_MARKER, *pieces, "[SEP]"])
        states = encoder(torch.tensor([ids])).last_hidden_state[0]
        sets.append(EmbeddingSet(name, unit_rows(states @ projection.T), ["[CLS]", "[D]", *pieces, "[SEP]"]))
    return sets


def embed_picture(name: str, picture: Image, width: int) -> EmbeddingSet:
    """The class token and the patches, on their first `width` principal axes: a file's sets share one width."""
    encoder = AutoModel.from_pretrained(IMAGE_MODEL).eval()
    pixels = (np.asarray(picture) / 255 - IMAGENET_MEAN) / IMAGENET_DEVIATION
    states = encoder(torch.tensor(pixels, dtype=torch.float32).permute(2, 0, 1)[None]).last_hidden_state[0]
    # Not centred, so that the cosines between rows stay close to the model's.
    _, strengths, axes = torch.linalg.svd(states, full_matrices=False)
    print(f"{width} axes keep {strengths[:width].square().sum() / strengths.square().sum():.1%} of the patches' energy")

    side = picture.width // encoder.config.patch_size
    tokens = ["[CLS]"] + [f"r{row}c{column}" for row in range(side) for column in range(side)]
    png = io.BytesIO()
    picture.save(png, "PNG", optimize=True)
    return EmbeddingSet(name, unit_rows(states @ axes[:width].T), tokens, (1, side, side), png.getvalue())


def write_sets(path: Path, sets: list[EmbeddingSet]) -> None:
    with h5py.File(path, "w") as file:
        file.attrs["text_model"] = f"{TEXT_MODEL} (MIT licence)"
        file.attrs["image_model"] = f"{IMAGE_MODEL} (Apache 2.0 licence), reduced to its principal axes"
        file["embeddings"] = np.concatenate([one.vectors for one in sets])
        file["offsets"] = np.cumsum([0] + [len(one.vectors) for one in sets])
        file["tokens"] = [token for one in sets for token in one.tokens]
        file["names"] = [one.name for one in sets]
        file["grid"] = np.array([one.grid for one in sets], dtype=np.int32)
        images = file.create_dataset("images", (len(sets),), dtype=h5py.vlen_dtype(np.uint8))
        for index, one in enumerate(sets):
            images[index] = np.frombuffer(one.image, dtype=np.uint8)


def main() -> None:
    with torch.inference_mode():
        sets = embed_passages(tomllib.loads((HERE / "passages.toml").read_text(encoding="utf-8")))
        sets.append(embed_picture("image/landscape", draw_landscape(), width=sets[0].vectors.shape[1]))
    write_sets(HERE / "sample.h5", sets)
    for one in sets:
        print(f"{len(one.vectors):5} rows  {one.name}")


if __name__ == "__main__":
    main()
