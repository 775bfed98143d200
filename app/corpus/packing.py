"""Lists and mappings inside an `.npz` file, without pickles."""

import json
from typing import Any

import numpy as np


def packed(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def unpacked(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())
