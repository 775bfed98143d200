"""An organiser and two simulated participants, in Chromium."""

import re

import pytest
from playwright.sync_api import Error, expect
from sqlalchemy import select

from app.study.models import Study
from app.study.results.report import results
from app.study.results.responses import responses_of
from app.study.store import open_study
from app.study.taking.participants import add_participants, participants_of, path_of, withdraw
from app.study.taking.simulation import simulate_answers
from tests.support.browser import assert_accessible

# A heading and its address, the presets, what `mark_secrets` leaves, and the organiser's words.
UNBLINDING = re.compile(
    r"Bread|example\.org|initial(?!-scale)|heavy|98765|12345|Telltale"
    r"|(?i:\b(?:run|preset|heading)s?\b)"
)
RANDOM_TOKEN = re.compile(r"[\w-]{32,}")
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}


def mark_secrets(db, study):
    """Give topic numbers, names and shares values that cannot turn up by chance."""
    for condition in study.conditions:
        for cloud in condition.clouds:
            cloud.topic, cloud.name = 9876500 + cloud.topic, "Telltale"
        for item in condition.items:
            item.content = {
                "assigned": [9876500 + topic for topic in item.content["assigned"]],
                "shares": [0.12345] * len(condition.clouds),
            }
    db.commit()


class Participant:
    def __init__(self, page, link):
        self.page, self.link, self.seen, self.asked = page, link, [], []
        self.status = page.locator("#saving")
        page.route("**/take/**", self._record)
        page.on("request", lambda request: self.asked.append(request.url))
        page.goto(link)

    def _record(self, route):
        """Reads each response on its way in, as a page that has been left forgets its bodies."""
        try:
            response = route.fetch(max_redirects=0)
        except Error:
            return route.abort()
        self.seen.append((response.url, f"{response.headers} {response.text()}"))
        return route.fulfill(response=response)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).click()

    def agree(self):
        self.page.get_by_label("I agree").check()
        self.click("Try a practice site")

    def choose(self, **percents):
        for letter, percent in percents.items():
            self.page.get_by_role("checkbox", name=f"Topic {letter}").check()
            self.page.get_by_label(f"Percentage for topic {letter}").fill(str(percent))

    def is_at(self, place):
        expect(self.page.locator(".take-bar strong")).to_have_text(place)
        expect(self.status).not_to_be_empty()

    def sit(self, number, **percents):
        self.click(f"Begin sitting {number}", "link")
        for step, onward in enumerate(["Next site", "Finish"], 1):
            self.is_at(f"Site {step} of 2")
            self.choose(**percents)
            self.click(onward)

    def assert_blind(self):
        assert any("Topic C: " in content for _, content in self.seen)
        for address, content in self.seen:
            own = address.removeprefix(self.link)
            assert re.fullmatch(r"(/consent|/practice|/[12]/[12])?(\?page=\d)?", own)
            assert not UNBLINDING.findall(RANDOM_TOKEN.sub("", content)), address
        # Anything else that her browser asked for is a file that is the same for everyone.
        others = {address for address in self.asked if not address.startswith(self.link)}
        assert all(re.fullmatch(r"http://[\d.:]+/static/[\w/.-]+", each) for each in others)


def design(page):
    page.goto("/c/default/studies")
    page.get_by_role("link", name="Design a study").click()
    page.get_by_role("link", name="Matching topics to sites").click()
    page.get_by_label("Topic set 1").check()
    page.get_by_label("Sites", exact=True).fill("2")
    page.get_by_label("People in group 1").fill("1")
    page.get_by_label("People in group 2").fill("1")
    page.get_by_label("Group 3", exact=True).fill("Visitors")
    page.get_by_role("button", name="Make a draft").click()
    expect(page.locator("#size-3 + .error")).to_contain_text("how many participants")
    page.get_by_label("Group 3", exact=True).clear()
    page.get_by_role("button", name="Make a draft").click()
    expect(page.locator("#topics + .error")).to_contain_text("not 16")
    page.get_by_label("Topics on offer").fill("3")
    page.get_by_role("button", name="Make a draft").click()
    expect(page.get_by_text("About 16 minutes for each person")).to_be_visible()
    page.get_by_label("Consent").fill("Typed, and never saved by hand.")
    page.locator("#site-1-1").click()
    expect(page.locator("#notice")).to_have_text("The site was swapped.")
    assert_accessible(page)
    page.get_by_role("button", name="Open the study").click()
    page.get_by_role("dialog").get_by_role("button", name="Open the study").click()
    return [page.get_by_label(f"Private link of P{number}").input_value() for number in (1, 2)]


def practise_by_keyboard(her):
    her.is_at("Practice")
    her.page.get_by_role("checkbox", name="Topic A").focus()
    her.page.keyboard.type("bdef")
    expect(her.page.locator("#notice")).to_contain_text("up to three")
    her.page.keyboard.type("de")
    for key in ("Tab", "Enter", "ArrowLeft"):
        her.page.keyboard.press(key)
    expect(her.page.get_by_role("dialog")).to_contain_text("recipe, cook, soup")
    assert_accessible(her.page)
    her.page.keyboard.press("Escape")
    her.page.get_by_role("button", name="Finish").press("Enter")
    her.page.keyboard.type("70\n")


def answer_through_a_reload_and_a_restart(her, server):
    her.click("Begin sitting 1", "link")
    her.is_at("Site 1 of 2")
    text = her.page.locator("#page-text").inner_text()
    her.click("Next page")
    expect(her.page.locator("#page-text")).not_to_have_text(text)
    her.choose(A=70, B=40)
    expect(her.status).to_contain_text("Together that is 110%")
    her.choose(B=30)
    her.page.get_by_label("Comment").fill("<b>Hard</b> to say")
    expect(her.status).to_have_text("Saved. Together: 100%")
    assert_accessible(her.page)
    her.page.reload()
    expect(her.page.get_by_label("Percentage for topic B")).to_have_value("30")
    her.page.get_by_role("button", name="Next site").dblclick()

    her.is_at("Site 2 of 2")
    server.kill()
    her.choose(C=55)
    expect(her.status).to_contain_text("no connection")
    her.click("Stop for now", "link")
    expect(her.page.get_by_role("dialog")).to_contain_text("kept on this device")
    her.page.goto("about:blank")
    server.start()
    her.page.goto(her.link)
    expect(her.page.get_by_text("2 of 2 sites answered")).to_be_visible()
    expect(her.page.get_by_text("That is all for now")).to_be_visible()


def lose_her_link(her, organiser):
    her.page.clock.install()
    her.click("Review sitting 2", "link")
    her.is_at("Site 1 of 2")
    organiser.get_by_role("button", name="Revoke link of P2").click()
    organiser.get_by_role("dialog").get_by_role("button", name="Revoke link").click()
    expect(organiser.get_by_text("Revoked")).to_be_visible()
    her.choose(B=5)
    expect(her.status).to_contain_text("Not saved. This link is not in use")
    her.page.clock.fast_forward("01:00")
    assert her.status.inner_text().startswith("Not saved")


@pytest.mark.processes
def test_two_participants_go_blind_through_two_conditions(db, runs, page, new_page, server):
    links = design(page)
    study = db.scalar(select(Study))
    mark_secrets(db, study)

    first, second = Participant(new_page(), links[0]), Participant(new_page(**TABLET), links[1])
    expect(first.page.get_by_text("Typed, and never saved by hand.")).to_be_visible()
    first.agree()
    practise_by_keyboard(first)
    answer_through_a_reload_and_a_restart(first, server)
    expect(page.locator("#sitting-1-1")).to_contain_text("2 of 2, topic set 1")

    second.agree()
    second.is_at("Practice")
    second.page.get_by_label("None of the topics fits").tap()
    second.click("Finish")
    second.sit(1, A=10)
    page.get_by_role("button", name="Open sitting 2").click()
    expect(page.get_by_role("button", name="Close sitting 2")).to_be_visible()
    assert_accessible(page)

    elsewhere = Participant(new_page(), links[0])
    second.page.goto(second.link)
    for her in (elsewhere, second):
        her.sit(2, B=20, C=80)
        expect(her.page.get_by_text("You have answered everything")).to_be_visible()
    for her in (first, second, elsewhere):
        her.assert_blind()
    lose_her_link(second, page)

    responses = responses_of(db, study)
    assert [sorted(each.picks.values()) for each in responses] == [
        *([30, 70], [55], [20, 80], [20, 80]),
        *([10], [10], [20, 80], [20, 80]),
    ]
    assert [each.sitting.condition.run_id for each in responses] == [1, 1, 2, 2, 2, 2, 1, 1]
    assert all(each.seconds > 0 for each in responses)
    page.get_by_role("link", name="Results").click()
    expect(page.get_by_text("From 8 answers by 2 participants")).to_be_visible()
    expect(page.get_by_text("<b>Hard</b> to say")).to_be_visible()
    assert_accessible(page)


def retype(her, letter, percent):
    """Key by key, with each key saved before the next."""
    field = her.page.get_by_label(f"Percentage for topic {letter}")
    field.click()
    field.clear()
    for key in str(percent):
        field.press(key)
        expect(her.status).not_to_have_text("Saving…")


def keep_drafts_apart(her, counted):
    her.is_at("Site 1 of 3")
    her.choose(A=50, B=50)
    retype(her, "A", 70)
    expect(her.status).to_contain_text(
        "120%: make it 100% or less. Until then, your earlier answer"
    )
    assert counted() == [({"A": 50, "B": 50}, "")]

    her.click("Site 2", "link")
    her.is_at("Site 2 of 3")
    her.choose(A=50, B=30)
    her.page.get_by_role("checkbox", name="Topic D").tap()
    expect(her.page.get_by_label("Percentage for topic D")).to_be_in_viewport()
    retype(her, "D", 30)
    her.page.get_by_label("Comment").fill("Meanwhile")
    expect(her.status).to_contain_text("It does not count yet")
    her.page.reload()
    expect(her.page.get_by_label("Percentage for topic D")).to_have_value("30")
    expect(her.page.get_by_label("Comment")).to_have_value("Meanwhile")
    assert len(counted()) == 1

    her.page.get_by_label("None of the topics fits").tap()
    expect(her.status).to_contain_text("Saved. Untick")
    her.page.reload()
    her.page.get_by_label("None of the topics fits").tap()
    retype(her, "D", 20)
    assert counted()[1] == ({"A": 50, "B": 30, "D": 20}, "Meanwhile")


def use_two_devices(phone, laptop, counted):
    for her in (phone, laptop):
        her.page.goto(f"{her.link}/1/3")
        her.is_at("Site 3 of 3")
    laptop.choose(C=80)
    laptop.page.get_by_label("Comment").fill("Laptop")
    expect(laptop.status).to_have_text("Saved. Together: 80%")
    phone.page.get_by_label("Comment").fill("Phone")
    expect(phone.status).to_have_text("Saved. Together: 80%")
    assert counted()[2] == ({"C": 80}, "Laptop / Phone")

    for percent, button, stands in ((60, "Keep the other answer", 60), (40, "Use this one", 15)):
        laptop.choose(C=percent)
        expect(laptop.status).to_have_text(f"Saved. Together: {percent}%")
        retype(phone, "C", 15)
        expect(phone.status).to_contain_text(f"or the other (C {percent}%)")
        assert counted()[2][0] == {"C": percent}
        phone.click(button)
        expect(phone.status).to_have_text(f"Saved. Together: {stands}%")
        assert counted()[2][0] == {"C": stands}


def take_on_a_phone(db, study, phone, organiser):
    """Simulated participants answer all that she leaves."""
    open_study(study)
    db.commit()
    phone.goto(path_of(participants_of(db, study)[0]))
    phone.get_by_label("I agree").check()
    phone.get_by_role("button", name="Try a practice").tap()
    for is_practice in (True, False):
        phone.locator("#next").tap()
        expect(phone.locator("#saving.bad")).to_contain_text("does not count yet")
        for choices in phone.locator("#answer fieldset").all():
            choices.get_by_role("radio").last.tap()
        expect(phone.locator("#saving")).to_have_text("Saved")
        if not is_practice:
            assert_accessible(phone)
            assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
        phone.locator("#next").tap()
        if is_practice:
            phone.get_by_role("link", name="Begin sitting 1").tap()
    expect(phone.locator(".take-bar strong")).to_contain_text(" 2 of ")
    assert results(db, study)["answers"] == 1
    simulate_answers(db, study)
    db.commit()
    organiser.goto(f"/c/default/studies/{study.id}/results")
    expect(organiser.get_by_text("Simulated answers.", exact=True)).to_be_visible()
    assert_accessible(organiser)


def test_each_task_on_a_phone_loses_nothing(db, study, make_study, page, new_page, server):
    def counted():
        return [(each.picks, each.comment) for each in responses_of(db, study)]

    one, two, _ = participants_of(db, study)
    page.goto(f"/c/default/studies/{study.id}")
    phone = Participant(new_page(**PHONE), server.url + path_of(one))
    phone.agree()
    phone.is_at("Practice")
    phone.page.goto(f"{phone.link}/1/1")
    withdraw(db, two)
    add_participants(db, study, ["late"])
    db.commit()
    keep_drafts_apart(phone, counted)
    use_two_devices(phone, Participant(new_page(), phone.link), counted)
    expect(page.locator("#participants th")).to_have_text(["P1", "P3", "P4"])
    expect(page.locator("#sitting-1-1")).to_contain_text("3 of 3")

    for task in ("word-intrusion", "topic-intrusion", "headings"):
        take_on_a_phone(db, make_study(task=task), phone.page, page)
    page.get_by_role("button", name=re.compile("^Accept ")).first.click()
    expect(page.locator("#verdict-1-1")).to_have_text("Accepted")
