"""Makes `import coppice` find the package of the build under test."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(os.environ.get("COPPICE_BUILD", Path(__file__).parents[2] / "build"), "python")))
