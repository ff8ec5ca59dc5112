"""Each adapter against its library's own pooler. A library that is not installed is skipped."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import coppice
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

torch = pytest.importorskip("torch")


def documents(*lengths, width=16):
    rows = torch.randn(sum(lengths), width, generator=torch.Generator().manual_seed(4))
    return list(torch.nn.functional.normalize(rows, dim=1).split(lengths))


DOCUMENTS = documents(34, 2, 12, 3, 56, 33)


def both(library, adapter, name):
    return getattr(pytest.importorskip(library), name), getattr(import_module(f"coppice.adapters.{adapter}"), name)


def sentence_transformers_poolers(**options):
    library = "sentence_transformers.multi_vector_encoder.modules"
    return [pooler(**options) for pooler in both(library, "sentence_transformers", "HierarchicalTokenPooling")]


def test_importing_coppice_imports_no_library():
    program = "import sys, coppice, coppice.adapters; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=Path(coppice.__file__).parents[1], text=True)
    assert "coppice.adapters" in modules.split()
    assert not {"torch", "scipy", "sentence_transformers", "pylate", "colpali_engine"} & set(modules.split())


@pytest.mark.parametrize("factor", [2, 1.1, 1.2, 2.2, 2.5])
def test_a_factor_is_floored_as_python_does(factor):
    accelerate = import_module("coppice.adapters.pylate").accelerate
    model = accelerate(SimpleNamespace(pool_embeddings_hierarchical=None))
    sets = documents(*range(3, 60))
    for x, pooled in zip(sets, model.pool_embeddings_hierarchical(sets, factor), strict=True):
        rows = x[1:].double().numpy()
        labels = fcluster(linkage(pdist(rows, "cosine"), "ward"), max(len(rows) // factor, 1), "maxclust")
        np.testing.assert_allclose(pooled[1:], [rows[labels == i].mean(0) for i in np.unique(labels)], atol=1e-6)


@pytest.mark.parametrize("factor, protect", [(1, 1), (2, 1), (3, 0), (4, 5)])
def test_pylate(factor, protect):
    theirs = pytest.importorskip("pylate.models").ColBERT.pool_embeddings_hierarchical
    model = SimpleNamespace(pool_embeddings_hierarchical=None)
    ours = import_module("coppice.adapters.pylate").accelerate(model).pool_embeddings_hierarchical
    torch.testing.assert_close(ours(DOCUMENTS, factor, protect), theirs(None, DOCUMENTS, factor, protect))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"pool_factor": 2},
        {"pool_factor": 1.1},
        {"pool_factor": 3, "num_protected_tokens": 0, "normalize_embeddings": False},
        {"max_tokens": 9, "num_protected_tokens": 4},
        {"distance_threshold": 1.1},
    ],
    ids=str,
)
def test_sentence_transformers_vectors_and_gradients(options):
    mixed = [*DOCUMENTS, DOCUMENTS[0][:0], DOCUMENTS[0][:1], DOCUMENTS[2].double(), *documents(9, width=5)]
    results = []
    for pooler in sentence_transformers_poolers(**options):
        inputs = [x.clone().requires_grad_() for x in mixed]
        pooled = pooler.pool(inputs)
        sum((3 * vectors).sin().sum() for vectors in pooled).backward()
        results.append((pooled, [x.grad for x in inputs]))
    torch.testing.assert_close(*results, atol=2e-5, rtol=1e-5)


def test_sentence_transformers_as_a_module_of_a_model():
    padded = torch.nn.utils.rnn.pad_sequence(DOCUMENTS, batch_first=True)
    mask = padded.any(dim=2)
    mask[0, 5] = False
    poolers = sentence_transformers_poolers(pool_factor=2)
    torch.testing.assert_close(*(pooler({"token_embeddings": padded, "attention_mask": mask}) for pooler in poolers))


@pytest.mark.parametrize("factor", [1, 2, 5])
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.filterwarnings("ignore:.*uncondensed distance matrix")
def test_colpali(factor, side):
    theirs, ours = both("colpali_engine.compression.token_pooling", "colpali", "HierarchicalTokenPooler")
    padded = torch.nn.utils.rnn.pad_sequence(DOCUMENTS, batch_first=True, padding_side=side)
    options = {"pool_factor": factor, "padding": True, "padding_side": side}
    expected = theirs().pool_embeddings(padded, True, **options)
    torch.testing.assert_close(vars(ours().pool_embeddings(padded, return_dict=True, **options)), vars(expected))
    torch.testing.assert_close(ours().pool_embeddings(padded, **options), expected.pooled_embeddings)
