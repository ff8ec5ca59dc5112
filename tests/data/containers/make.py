"""Writes the files of this folder with the libraries that users write theirs with.

    python make.py        # needs torch, safetensors, pandas, tables and anndata

Every file holds the sets of `sets.npz`, or the second of them. tests/python/test_containers.py reads them, and so
needs none of those libraries.
"""

import collections
import os
from pathlib import Path
from unittest import mock

import anndata
import numpy as np
import pandas as pd
import safetensors.torch
import scipy.sparse
import torch

SIZES = [5, 9, 3]
# Numbers that bfloat16 and float16 hold exactly, so that every type gives the same trees.
ROWS = torch.randn(sum(SIZES), 6, generator=torch.Generator().manual_seed(0)).bfloat16().half().float()
SETS = [x.clone() for x in ROWS.split(SIZES)]
TOKENS = [[f"w{i}é{j}" for j in range(n)] for i, n in enumerate(SIZES)]
NAMES = ["ash", "вяз", "oak"]
PADDED = torch.nn.utils.rnn.pad_sequence(SETS, batch_first=True, padding_value=7)
MASK = torch.arange(9) < torch.tensor(SIZES)[:, None]


class Shell:
    """Loading this with pickle would run a command."""

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return os.system, ("touch was-run",)


def write_torch() -> None:
    torch.save({"embeddings": SETS, "tokens": TOKENS, "names": NAMES, "step": 2**40, "rate": 0.5}, "list.pt")
    torch.save(ROWS.half().split(SIZES), "views.pt", pickle_protocol=4)
    wide = ROWS.double().repeat_interleave(2, dim=1).T.contiguous().T
    torch.save(collections.OrderedDict(zip(["d2", "d10", "d11"], wide[:, 1::2].split(SIZES))), "strided.pt")
    torch.save({"run": {"x": torch.nn.Parameter(ROWS.bfloat16()), "doclens": SIZES, "size": ROWS.shape}}, "nested.pt")
    torch.save({"x": list(PADDED[:, None]), "attention_mask": list(MASK[:, None])}, "masks.pt")
    torch.save({"x": ROWS.bfloat16().view(torch.uint16), "lengths": torch.tensor(SIZES)}, "bits.pt")
    # A tensor from a GPU differs only in the name of its device.
    with mock.patch("torch.serialization.location_tag", return_value="cuda:0"):
        torch.save(SETS[1], "gpu.pt")
    torch.serialization.set_crc32_options(False)
    torch.save(SETS[1], "unchecked.pt")
    torch.serialization.set_crc32_options(True)
    torch.save(SETS[1], "old.pt", _use_new_zipfile_serialization=False)
    torch.save({"x": SETS[1], "hook": Shell()}, "shell.pt")
    torch.save({"x": SETS[1].numpy()}, "numpy.pt")


def write_frames() -> None:
    frame = pd.DataFrame(SETS[1].numpy(), pd.Index(TOKENS[1], dtype=object))
    frame.to_hdf("frame.h5", key="df", mode="w")
    frame.to_hdf("table.h5", key="df", mode="w", format="table", index=False, complevel=9)
    cells = pd.DataFrame({"kind": pd.Categorical(list("aabbbccca")), "score": np.arange(9) / 4}, frame.index)
    anndata.AnnData(frame.to_numpy(), cells).write_h5ad("dense.h5ad")
    counts = scipy.sparse.csr_matrix(np.eye(9, 20))
    anndata.AnnData(counts, cells, obsm={"X_pca": frame.to_numpy()}).write_h5ad("sparse.h5ad")


def main() -> None:
    os.chdir(Path(__file__).parent)
    np.savez("sets.npz", *SETS)
    write_torch()
    safetensors.torch.save_file({"h": PADDED.bfloat16(), "attention_mask": MASK}, "padded.safetensors", {"by": "test"})
    safetensors.torch.save_file(dict(zip(["d2", "d10", "d11"], SETS)), "each.safetensors")
    write_frames()


if __name__ == "__main__":
    main()
