import shutil
import subprocess
import sys

import numpy as np
import pytest

from app.embeddings.encoder import GRAPHS, encoder
from app.embeddings.model_files import ModelUnavailableError, model_file
from app.embeddings.store import VectorStore
from app.settings import settings


@pytest.fixture
def model_folder(tmp_path):
    folder = tmp_path / "model"
    (folder / "onnx").mkdir(parents=True)
    for name in (GRAPHS[0], "tokenizer.json"):
        shutil.copyfile(model_file(settings().model, [name]), folder / name)
    return folder


def test_texts_are_near_by_meaning_and_not_by_spelling():
    heading, near, far = encoder().encode(
        ["Capital punishment", "The prisoner was executed at dawn.", "Capital gains tax rose."]
    )
    assert heading @ near > heading @ far


def test_a_text_has_the_same_vector_in_any_company():
    alone, among = (encoder().encode(["Dogs bark", *more])[0] for more in ([], ["Cats purr", ""]))
    assert np.array_equal(alone, among)


def test_a_folder_stands_in_for_the_hub(model_folder, configure):
    expected = encoder().encode(["Refugees \ud800"])
    configure(model=model_folder)
    assert np.array_equal(encoder().encode(["Refugees \ud800"]), expected)


def test_the_runtime_keeps_no_device_id_or_reports_for_its_makers(model_folder, tmp_path):
    (home := tmp_path / "home").mkdir()
    script = "from app.embeddings.encoder import encoder; encoder().encode(['Refugees'])"
    environment = {"HOME": home, "ABOUTNESS_MODEL": model_folder}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_a_damaged_or_missing_model_is_explained(model_folder, configure):
    graph = model_folder / GRAPHS[0]
    graph.write_bytes(graph.read_bytes()[:1_000_000])
    configure(model=model_folder)
    with pytest.raises(ModelUnavailableError, match=r"model_quantized\.onnx is damaged"):
        encoder()
    graph.unlink()
    with pytest.raises(ModelUnavailableError, match="that folder has no"):
        encoder()


def test_a_vector_is_made_once(collection, monkeypatch):
    first = VectorStore(collection, encoder()).vectors(["Torture", "Refugees", "Torture"])
    monkeypatch.setattr(encoder(), "encode", None)
    assert np.array_equal(VectorStore(collection, encoder()).vectors(["Refugees"])[0], first[1])
