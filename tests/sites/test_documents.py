import gzip
from html import unescape

import brotlicffi
import pytest
from urllib3.response import zstd

from app.errors import InputError, LimitError
from app.sites.reading.documents import (
    HTML,
    MAX_BYTES,
    PDF,
    PLAIN,
    decompressed,
    from_markup,
    kind_of,
    read_document,
)
from app.sites.reading.markup import MAX_NESTING
from app.sites.reading.typeset import mended
from tests.sites.support import prose


@pytest.mark.parametrize(
    "markup",
    [
        "<div>alpha</div><div>Beta</div>",
        "<table><tr><td>alpha</td><td>Beta</td></tr></table>",
        "<ul><li>alpha</li><li>Beta</li></ul>",
        "alpha<br>Beta",
        "<details open><summary>alpha</summary>Beta</details>",
        "<fieldset><legend>alpha</legend>Beta</fieldset>",
        "<x-card>alpha</x-card><x-card>Beta</x-card>",
        "<p>alpha<img src=x>Beta</p>",
        "<p><span>alpha</span><span class=b>Beta</span></p>",
        "<p><a name=a>alpha</a><a name=b>Beta</a></p>",
        "<p><span class=label>alpha</span>Beta</p>",
        "<p><a href=/up>alpha</a><b>Beta</b></p>",
        "alpha<nav>menu</nav>Beta",
        "<DIV>alpha<SUMMARY>Beta</SUMMARY></DIV>",
    ],
)
def test_words_in_neighbouring_blocks_stay_apart(markup):
    assert from_markup(markup).text.split() == ["alpha", "Beta"]


@pytest.mark.parametrize(
    "mark", [" – ", " &ndash; ", ",\xa0", ",&nbsp;", "&#160;(", " 中 ", " né "]
)
def test_a_short_text_between_two_tags_is_kept(mark):
    text = from_markup(f"<p>We read <a href=/a>copyright</a>{mark}<em>access</em></p>").text
    assert text.split() == f"We read copyright{unescape(mark)}access".split()


def test_icons_and_invitations_to_read_on_go():
    markup = "<p><i>&#xe001;</i> It began … <a href=/more>Continue reading →</a></p>"
    assert from_markup(markup).text == "It began …"


def test_markup_inside_a_word_does_not_split_it():
    assert from_markup("<p><span>T</span><span>he</span> un<b>told</b></p>").text == "The untold"


@pytest.mark.parametrize("sentences", [1, 9])
def test_only_the_content_of_a_page_is_kept(sentences):
    text = prose(1, sentences)
    page = from_markup(
        f"""<title>Fish &amp; chips</title><style>p {{}}</style><script>track()</script>
        <a href="#main">Skip to main content</a><nav><nav>Inner</nav>Outer</nav>
        <div class="menu"><ul><li><a href=/a>Donate</a><li><a href=/b>Contact</a></ul></div>
        <p>Home | About us | News | Shop</p><div id="cookie-banner">Your privacy matters</div>
        <div style="left: -2000px; position: absolute">Cheap pills</div>
        <div><p>{text}</p><p>{text}</p><a href=/more>Read more »</a></div><footer>© Us</footer>"""
    )
    assert (page.title, page.text) == ("Fish & chips", text)


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("No Comments » | Tools | Permalink", False),
        ("Posted on August 12, 2014 | Leave a comment", False),
        ("Filed Under: Uncategorized", False),
        ("This entry was posted on May 1. You can follow any responses to this entry.", False),
        ("Terms of Use | Privacy Policy", False),
        ("© 2012 The Society. All rights reserved.", False),
        ("Copyright law changed in 1976.", True),
        ("Older Posts »", False),
        ("Posted in Kabul for a year, she saw the prisons for herself.", True),
    ],
)
def test_a_blogs_bylines_and_buttons_go(line, is_kept):
    assert (line in from_markup(f"<p>{prose(1)}</p><p>{line}</p>").text) == is_kept


def test_a_list_on_a_plain_page_is_content_unless_it_is_links_or_hidden():
    lists = "<ul><li>Our aim</ul><ul><li><a href=/>Donate</a></ul><ul hidden><li>Spam</ul>"
    assert from_markup(f"<p>{prose(1)}</p>{lists}").text == f"{prose(1)}\nOur aim"


def test_an_article_in_a_wrapper_that_looks_like_furniture_is_kept():
    assert prose(1) in from_markup(f'<div class="sidebar"><p>{prose(1)}</p></div>').text


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("<p>Права человека</p>".encode("koi8-r"), "text/html; charset=KOI8-R"),
        ("<meta charset=windows-1251><p>Права человека</p>".encode("cp1251"), "text/html"),
        ("<p>Права человека</p>".encode(), "text/html; charset=nonsense"),
        ("<p>Права человека</p>".encode("utf-16"), ""),
        ("<p>Права человека</p>".encode("utf-8-sig"), "text/html; charset=iso-8859-1"),
    ],
)
def test_a_page_is_read_in_its_own_encoding(body, content_type):
    assert read_document(body, HTML, content_type).text == "Права человека"


@pytest.mark.parametrize("level", ["<div>", "<ul><li>", "<span></x>", "<span id={}>"])
@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 100_000])
def test_html_nested_too_deep_is_refused(level, depth):
    with pytest.raises(LimitError, match="nested more than 1,000"):
        from_markup("".join(map(level.format, range(depth))) + "text")


def test_long_and_sloppy_html_is_not_taken_for_deep():
    script = "<script>" + '"<div>", ' * 3000 + "</script><!-- " + "<div> " * 3000 + "-->"
    rows = "<tr><td><a name=x>cell<br><img src=x><p>more" * 4000
    assert "end" in from_markup(f"{script}<table>{rows}</table>{'<div>' * 900}end").text


@pytest.mark.parametrize(
    ("name", "pack"),
    [("gzip", gzip.compress), ("br", brotlicffi.compress), ("zstd", zstd.compress)],
)
def test_decompression_stops_at_the_size_limit(name, pack):
    assert decompressed(pack(b"text"), name, HTML) == b"text"
    assert decompressed(b"stored plain", name, HTML) == b"stored plain"
    assert len(decompressed(pack(bytes(2 * MAX_BYTES[HTML])), name, HTML)) == MAX_BYTES[HTML] + 1


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (b"%PDF-1.4 and nothing more", PDF, "damaged"),
        (b'<?xml version="1.0"?><playlist/>', PLAIN, "XML or JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", HTML, "binary"),
    ],
)
def test_what_is_not_a_page_is_refused_with_its_cause(body, kind, cause):
    with pytest.raises(InputError, match=cause):
        read_document(body, kind)


@pytest.mark.parametrize(
    "markup",
    [
        "<body><div id=app></div><noscript><p>{}</p></noscript>",
        "<body><noscript><p>Activez JavaScript.</p><p>{}</p></noscript>",
        "<frameset><frame src=a.html><noframes><body><p>{}</body></noframes></frameset>",
        "<head><title>Us</head><body><p>{}",
        "<head><title/></head><body><p>{}",
        "<head><script src=a.js /></head><body><p>{}",
        "<head><style>p {{}}</head><body><p>{}",
        "<body><iframe src=a.html><p>{}",
        "<body><!-- begins here -- ><p>{}",
        "<body><form><select></form><p>{}",
        "<body><nav><p>{}",
        "<body><object data=a.swf><p>{}</p></object>",
        '<body><a name="top></a><p>{}',
        "<body>\0<p>{}\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
        "<body>" + "<font size=2><b>" * MAX_NESTING + "{}",
    ],
    ids=lambda markup: repr(markup[:30]),
)
def test_text_is_found_in_fallbacks_and_behind_tags_that_never_close(markup):
    page = read_document(markup.format(prose(1, 2)).encode(), HTML)
    assert (page.text, page.title in ("", "Us")) == (prose(1, 2), True)


def test_a_long_fallback_is_read_beside_a_pages_own_text():
    page = from_markup(f"<body><p>{prose(1)}</p><noscript><p>{prose(2, 12)}</p></noscript>")
    assert page.text == f"{prose(1)}\n{prose(2, 12)}"


def test_a_call_for_scripts_or_frames_is_no_text():
    assert from_markup("<body><noscript>You need to enable JavaScript.</noscript>").text == ""
    assert from_markup("<frameset><noframes>This page uses frames.</noframes>").text == ""


@pytest.mark.parametrize(
    ("content_type", "kind"),
    [
        ("text/html, text/html; charset=utf-8", HTML),
        ("application/x-httpd-php, text/html", HTML),
        ("text/html, */*", HTML),
        ("text/html, application/pdf", PDF),
        ("image/png, image/png", None),
    ],
)
def test_of_two_content_types_the_last_that_can_be_read_counts(content_type, kind):
    assert kind_of(content_type, "http://a.example/") == kind


@pytest.mark.parametrize(
    ("extracted", "meant"),
    [
        ("the oﬃce of ﬁnance", "the office of finance"),
        ("the govern-\nment and de\xad\n\ftention", "the government and detention"),
        ("govern\ufffement, Anglo\ufffeSaxon", "government, Anglo-Saxon"),
        ("self-\nrule is self-rule", "self-rule is self-rule"),
        ("1990-\n1995, COVID-\n19", "1990-\n1995, COVID-\n19"),
        ("Qu´ebec, M¨uller, Garc´ıa, don´t", "Québec, Müller, García, don´t"),
        ("Prisons . . . . . . . . 7(cid:3)", "Prisons   7"),
        ("\ufea3\ufed8\ufeee\ufed5", "حقوق"),
    ],
)
def test_text_is_mended_as_it_comes_out_of_a_pdf(extracted, meant):
    assert mended(extracted) == meant


def pdf(title, *lines, font=""):
    drawn = " ".join(f"({line}) Tj T*" for line in lines)
    content = f"BT /F 12 Tf 14 TL 50 700 Td {drawn} ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Title({title})>>",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 5 0 R>>".encode()


def test_a_pdf_has_its_words_whole_and_no_files_name_for_a_title():
    lines = "Self-rule is what the govern-", "ment calls its kind of self-", "rule."
    document = read_document(pdf("Microsoft Word - draft.doc", *lines), PDF)
    assert document.text.strip() == "Self-rule is what the government calls its kind of self-rule."
    assert (document.title, read_document(pdf("Prisons", "Text"), PDF).title) == ("", "Prisons")


def test_a_pdf_whose_fonts_name_no_letters_is_reported():
    private = "/Encoding<</Differences[97/uniE001/uniE002]>>"
    with pytest.raises(InputError, match="needs OCR"):
        read_document(pdf("", "abab baba", font=private), PDF)
