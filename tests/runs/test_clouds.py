import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from app.errors import UnavailableError
from app.runs.clouds.drawing import cloud_file, cloud_png, cloud_svg
from app.runs.clouds.layout import HEIGHT, WIDTH, lay_out

WORDS = [(f"word{rank}", 1 / rank) for rank in range(1, 31)]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_size_follows_probability_and_every_word_is_on_the_canvas():
    layout = lay_out(WORDS[::-1])
    assert [placed.word for placed in layout] == [word for word, _ in WORDS]
    sizes = [placed.size for placed in layout]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] / sizes[3] == pytest.approx(2, abs=0.15)  # four times the area
    for placed in layout:
        assert placed.width / 2 <= placed.middle <= WIDTH - placed.width / 2
        assert 0 < placed.baseline <= HEIGHT


@pytest.mark.parametrize("words", [[], [("nothing", 0.0)]])
def test_an_empty_topic_gets_a_placeholder(words):
    assert texts(cloud_svg(words)) == texts(cloud_file(words)) == ["No words to show"]
    assert Image.open(io.BytesIO(cloud_png(words))).size == (1560, 1080)


def test_words_of_any_script_are_all_there_as_text():
    words = ["უფლება", "حقوق", "人权", "自由", "अधिकार", "rights"]
    assert texts(cloud_file([(word, 1.0) for word in words])) == words


def test_markup_in_a_word_stays_text():
    word = '<b x="1">&'
    assert texts(cloud_svg([(word, 1.0)], link=lambda word: f"/words/{word}")) == [word]
    assert texts(cloud_file([(word, 1.0)])) == [word]


def test_a_very_long_word_is_shortened_and_leaves_room_for_the_rest():
    assert texts(cloud_file([("w" * 500, 1.0), ("short", 0.5)]))[-1] == "short"


def test_a_png_without_a_font_for_its_words_says_so(monkeypatch, tmp_path):
    (tmp_path / "broken.ttf").write_text("not a font")
    fonts = [str(tmp_path / "broken.ttf")]
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: fonts)
    with pytest.raises(UnavailableError, match="no font for “𓀀𓀁”"):
        cloud_png([("𓀀𓀁", 1.0)])
