"""Opens every page in Chromium, on a dark phone. Other browser tests use a light desktop."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible

IS_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def addresses_of_pages(routes, client, known):
    answers = [route.send(client, known) for route in routes if route.method == "GET"]
    return [
        answer.url.raw_path.decode()
        for answer in answers
        if answer.is_success and '<main id="main"' in answer.text
    ]


def test_every_page_is_accessible_and_fits_a_phone(routes, client, ours, page):
    addresses = addresses_of_pages(routes, client, ours)
    assert len(addresses) > 50
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    answers, too_wide = [], []
    page.on("response", lambda answer: answers.append(answer))
    for address in addresses:
        page.goto(address)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        if page.evaluate(IS_TOO_WIDE):
            too_wide.append(address)
        assert_accessible(page)
    assert too_wide == []
    assert [answer.url for answer in answers if answer.status >= 400] == []
