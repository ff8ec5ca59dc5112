"""Writes the sample beside this file. Needs torch, transformers, h5py and pillow, and downloads two models."""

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
MARKERS = {"[Q]": "[unused0]", "[D]": "[unused1]"}
QUERY_LENGTH = 32
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)


@dataclass
class EmbeddingSet:
    name: str
    vectors: NDArray[np.float16]
    tokens: list[str]
    grid: tuple[int, int, int] = (0, 0, 0)
    image: bytes = b""


def unit_rows(vectors: torch.Tensor) -> NDArray[np.float16]:
    return torch.nn.functional.normalize(vectors, dim=1).half().numpy()


class Colbert:
    """ColBERTv2: BERT, a projection to 128 dimensions, and unit length."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(TEXT_MODEL)
        self.encoder = AutoModel.from_pretrained(TEXT_MODEL).eval()
        self.projection = load_file(hf_hub_download(TEXT_MODEL, "model.safetensors"))["linear.weight"]

    def passage(self, name: str, text: str) -> EmbeddingSet:
        """The punctuation is kept, so that the text can be read."""
        return self.embed(name, ["[CLS]", "[D]", *self.tokenizer.tokenize(text), "[SEP]"])

    def query(self, name: str, text: str) -> EmbeddingSet:
        """ColBERT fills a query up with [MASK] tokens, which get vectors although nothing attends to them."""
        tokens = ["[CLS]", "[Q]", *self.tokenizer.tokenize(text), "[SEP]"]
        return self.embed(name, tokens + ["[MASK]"] * (QUERY_LENGTH - len(tokens)))

    def embed(self, name: str, tokens: list[str]) -> EmbeddingSet:
        ids = self.tokenizer.convert_tokens_to_ids([MARKERS.get(token, token) for token in tokens])
        attended = [int(token != "[MASK]") for token in tokens]
        states = self.encoder(torch.tensor([ids]), attention_mask=torch.tensor([attended])).last_hidden_state[0]
        return EmbeddingSet(name, unit_rows(states @ self.projection.T), tokens)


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
        file["embeddings"] = np.concatenate([one.vectors for one in sets])
        file["offsets"] = np.cumsum([0] + [len(one.vectors) for one in sets])
        file["tokens"] = [token for one in sets for token in one.tokens]
        file["names"] = [one.name for one in sets]
        if not any(one.image for one in sets):
            return
        file.attrs["image_model"] = f"{IMAGE_MODEL} (Apache 2.0 licence), reduced to its principal axes"
        file["grid"] = np.array([one.grid for one in sets], dtype=np.int32)
        images = file.create_dataset("images", (len(sets),), dtype=h5py.vlen_dtype(np.uint8))
        for index, one in enumerate(sets):
            images[index] = np.frombuffer(one.image, dtype=np.uint8)


def write_judgements(path: Path, grades: dict[str, dict[str, int]]) -> None:
    lines = [f"{query}\t{passage}\t{grade}\n" for query in grades for passage, grade in grades[query].items()]
    path.write_text("query-id\tcorpus-id\tscore\n" + "".join(lines), encoding="utf-8")


def main() -> None:
    passages = tomllib.loads((HERE / "passages.toml").read_text(encoding="utf-8"))
    grades = tomllib.loads((HERE / "queries.toml").read_text(encoding="utf-8"))
    queries = {f"q{number}": text for number, text in enumerate(grades, 1)}
    with torch.inference_mode():
        colbert = Colbert()
        sets = [colbert.passage(name, text) for name, text in passages.items()]
        sets.append(embed_picture("image/landscape", draw_landscape(), width=sets[0].vectors.shape[1]))
        write_sets(HERE / "sample.h5", sets)
        write_sets(HERE / "sample-queries.h5", [colbert.query(name, text) for name, text in queries.items()])
    write_judgements(HERE / "sample-qrels.tsv", {name: grades[text] for name, text in queries.items()})
    print(f"{len(sets)} sets of {sum(len(one.vectors) for one in sets)} rows, and {len(queries)} queries")


if __name__ == "__main__":
    main()
