"""Makes `import coppice` find the package of the build under test."""

import os
import signal
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(os.environ.get("COPPICE_BUILD", Path(__file__).parents[2] / "build"), "python")))
pytest.register_assert_rewrite("cli")
# A shell starts background jobs with SIGINT ignored, and the tests of Ctrl-C would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Makes an empty folder the current one."""
    monkeypatch.chdir(tmp_path)
