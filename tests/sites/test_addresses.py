from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.sites.addresses import canonical, prefixes, scope, web_address
from app.sites.crawling.network import is_allowed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("example.org", "http://example.org"),
        (" <https://example.org/a> ", "https://example.org/a"),
        ("www.example.org/blog?p=1", "http://www.example.org/blog?p=1"),
        ("http://wayback.example.org/1068/*/http://a.example/", "http://a.example/"),
        ("https://web.example.org/web/20200101000000id_/https://a.example", "https://a.example"),
        ("javascript:alert(1)", None),
        ("ftp://example.org", None),
        ("http://example.org:port", None),
        ("http://[broken", None),
        ("Human rights", None),
        ("3.14", None),
    ],
)
def test_an_address_is_read_as_it_was_meant(typed, meant):
    assert web_address(typed) == meant


def test_spellings_of_one_page_agree():
    spellings = [
        "http://example.org/café",
        "HTTPS://WWW.Example.org:443/caf%C3%A9/",
        "http://example.org/café/index.html?utm_source=x#top",
    ]
    assert {canonical(url) for url in spellings} == {"example.org/café"}
    assert canonical("http://example.org/?p=1") != canonical("http://example.org/?p=2")


def test_a_seed_stands_for_its_folder():
    assert scope("http://example.org/blog/home.php?x=1") == "example.org/blog"
    assert "example.org/blog" not in prefixes("http://example.org/blogger/post")


@given(st.text())
def test_whatever_passes_for_an_address_has_prefixes(rest):
    if url := web_address(f"http://{rest}"):
        assert next(prefixes(url), "") == canonical(url)


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.169.254"],
        *["100.64.0.1", "192.0.0.8", "224.0.0.1", "255.255.255.255"],
        *["::1", "::", "fe80::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff02::1", "::127.0.0.1"],
        *["::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::"],
    ],
)
def test_the_address_rule_refuses_what_is_not_public(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800::1", "::ffff:93.184.215.14"])
def test_the_address_rule_passes_what_is_public(address):
    assert is_allowed(address)


def test_an_allowed_range_opens_itself_and_no_more():
    allowed = [ip_network("10.1.0.0/16")]
    assert is_allowed("10.1.2.3", allowed)
    assert is_allowed("::ffff:10.1.2.3", allowed)
    assert not is_allowed("10.2.0.1", allowed)
    assert not is_allowed("::1", allowed)
