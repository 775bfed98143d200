import os
import subprocess
import sys

import pytest

from app.batching import in_processes, weighed_batches
from app.errors import UnavailableError

KILLED_AT_WORK = """
import os
from app.batching import in_processes
results = in_processes(abs, range(-9, 0), 2, ahead=4)
print(next(results), flush=True)
os.kill(os.getpid(), 9)
"""


def test_a_batch_ends_at_its_weight_or_at_its_size():
    words = ["a", "bcde", "f", "g", "h", "i"]
    assert list(weighed_batches(words, len, 5, 3)) == [["a", "bcde"], ["f", "g", "h"], ["i"]]


def test_a_process_that_dies_is_explained():
    with pytest.raises(UnavailableError, match="Is memory short"):
        list(in_processes(os._exit, [1], 1, ahead=1))


def test_a_parent_that_is_killed_leaves_no_process_behind():
    # The pipe ends only when every process that inherited it has gone.
    ended = subprocess.run([sys.executable, "-c", KILLED_AT_WORK], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (-9, b"9\n")
