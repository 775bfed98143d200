import os
import shutil
import subprocess
import sys
from pathlib import Path

import app

USE_A_KERNEL = """
import numpy as np
from app.sampler.kernels.placing import group

ends, ones = np.zeros(2, np.int64), np.ones(3, np.uint32)
group(ones, ones, ends, ones.copy())
print(ends[1], group.stats.cache_hits.total())
"""


def test_kernels_are_cached_even_if_their_folder_cannot_be_written(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(app.__file__).parent / "sampler", tmp_path / "app/sampler", ignore=ignored)
    for name in ("__init__.py", "errors.py"):
        shutil.copy(Path(app.__file__).with_name(name), tmp_path / "app")
    (tmp_path / "app/sampler/kernels/__pycache__").touch()  # permissions would not stop root
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}

    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", USE_A_KERNEL], cwd=tmp_path, env=os.environ | home, text=True
        )
        for _ in range(2)
    )

    assert (first.split(), second.split()) == (["3", "0"], ["3", "1"])
