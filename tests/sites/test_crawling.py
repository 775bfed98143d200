"""Every server here is one that the test starts on loopback."""

import gzip
import shutil
import socket
import ssl
import subprocess
import time
from email.utils import formatdate
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from app.jobs.progress import CancelledError, Progress
from app.retry_after import seconds_asked
from app.sites.crawling import fetching, visit
from app.sites.crawling.limits import Limits
from app.sites.crawling.planning import count_choices, plan_crawl
from app.sites.crawling.politeness import Robots
from app.sites.importing import add_entries
from app.sites.reading.entries import Origin, Seed
from app.worker import run_here
from tests.sites.support import (
    dripping,
    endless,
    html,
    prose,
    redirect_to,
    sites_by_key,
    small_site,
    texts,
)


@pytest.fixture
def run(db, collection):
    def crawl_seeds(*seeds, progress=None, **limits):
        add_entries(db, collection, [Seed(Origin("test"), seed) for seed in seeds])
        return run_here(db, plan_crawl(db, collection, Limits(**limits)), progress or Progress())

    return crawl_seeds


@pytest.fixture
def forbidden(serve):
    """A site of our own at a loopback address that the crawler has not been allowed."""
    try:
        return serve(small_site("inner"), "127.0.0.2")
    except OSError:
        pytest.skip("this system has only one loopback address")


def reasons(report):
    return " ".join(skip["reason"] for skip in report["skipped"])


def test_a_crawl_takes_the_home_page_and_those_one_link_away(cli, serve, tmp_path):
    other = serve(small_site("other"))
    pages = small_site("watch") | {"/too-deep": html(prose("deep"))}
    pages["/"] = pages["/"].replace("</ul>", f'<a href="{other.url}">x</a><a href="mailto:a">y</a>')
    site = serve(pages)
    (tmp_path / "seeds.txt").write_text(site.url)
    cli("sites", "import", tmp_path / "seeds.txt")
    report = cli("sites", "crawl", "--json").json
    assert (report["added"], report["skipped"], other.paths) == (4, [], [])
    assert site.paths == ["/robots.txt", "/", "/watch-0", "/watch-1", "/watch-2"]
    assert site.requests[0].headers["User-Agent"].startswith("Aboutness/")
    [listed] = cli("sites", "list", "--json").json
    assert (listed["title"], listed["pages"], listed["included"]) == ("Watch", 4, True)
    assert cli("sites", "crawl", "--depth", 2, "--json").json["added"] == 1
    assert "must be from 0 to 5" in cli("sites", "crawl", "--depth", 9).err


def test_robots_txt_is_obeyed_after_redirects_too(run, serve):
    robots = "User-agent: *\nDisallow:\n\nUser-agent: aboutness\nDisallow: /s-0"
    site = serve(small_site("s") | {"/robots.txt": robots, "/s-1": redirect_to("/s-0/inner")})
    report = run(site.url)
    assert (report["added"], reasons(report).count("robots.txt")) == (2, 2)
    assert not [path for path in site.paths if path.startswith("/s-0")]


def test_a_site_whose_robots_txt_fails_is_not_crawled(run, serve):
    site = serve(small_site("s") | {"/robots.txt": lambda request: request.answer(503)})
    assert run(site.url)["added"] == 0
    assert set(site.paths) == {"/robots.txt"}


def test_sites_on_one_host_share_its_pace_and_stay_apart(db, collection, run, serve):
    pages = {"/robots.txt": "User-agent: *\nCrawl-delay: 0.2"}
    for name, other in (("ann", "bob"), ("bob", "ann")):
        pages[f"/{name}/"] = html(prose(name), links=["post", f"/{other}/post", "/terms"])
        pages[f"/{name}/post"] = html(prose((name, 1)))
    site = serve(pages)
    run(f"{site.url}ann/", f"{site.url}bob/")
    assert texts(db, collection, f"{site.url}bob/") == [prose("bob"), prose(("bob", 1))]
    assert len(site.requests) == 5
    assert site.requests[-1].time - site.requests[0].time > 0.6


def test_the_operators_pace_and_a_servers_wish_to_wait_are_kept(run, serve, configure):
    configure(crawl_allowed_ranges="127.0.0.1/32", crawl_delay=0.1)
    statuses = [429, 200]
    pages = small_site("s", pages=9)
    pages["/s-0"] = lambda request: request.answer(statuses.pop(0), html(prose(1)), Retry_After="1")
    site = serve(pages)
    run(site.url)
    pauses = [later.time - earlier.time for earlier, later in pairwise(site.requests)]
    assert pauses[site.paths.index("/s-0")] >= 1
    assert sum(pauses) > 1.9


@pytest.fixture
def tls(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the test's certificate")
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=t"
    making += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(making.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    fetching._tls.cache_clear()
    yield context
    fetching._tls.cache_clear()


def trust(tmp_path, monkeypatch):
    """As an operator adds an institution's own authority."""
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    fetching._tls.cache_clear()


def test_https_needs_a_certificate_that_is_trusted(run, serve, tls, tmp_path, monkeypatch):
    def chunked(request):
        body = gzip.compress(html(prose(1)).encode())
        chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        request.answer(200, chunks, Transfer_Encoding="chunked", Content_Encoding="gzip")

    site = serve(small_site("s") | {"/s-0": chunked}, "127.0.0.1", tls)
    assert "certificate is not valid" in reasons(run(site.url))
    trust(tmp_path, monkeypatch)
    report = run()
    assert (report["added"], report["skipped"]) == (4, [])


def test_https_is_followed_from_http_and_its_name_checked(run, serve, tls, tmp_path, monkeypatch):
    trust(tmp_path, monkeypatch)
    robots = after_hints(lambda request: request.answer(200, "User-agent: *\nDisallow: /s-0"))
    secure = serve(small_site("s") | {"/robots.txt": robots}, "127.0.0.1", tls)
    misnamed = secure.url.replace("127.0.0.1", "localhost")
    report = run(serve({"/": redirect_to(secure.url)}).url, misnamed)
    assert (report["added"], "/s-0" in secure.paths) == (3, False)
    assert "not valid for 'localhost'" in reasons(report)


def after_hints(answer):
    def hinting(request):
        for status in (b"100 Continue", b"103 Early Hints\r\nLink: </a.css>", b"102 Processing"):
            request.wfile.write(b"HTTP/1.1 %s\r\n\r\n" % status)
        answer(request)

    return hinting


def test_robots_txt_is_read_after_early_hints(run, serve):
    robots = after_hints(lambda request: request.answer(200, "User-agent: *\nDisallow: /"))
    site = serve(small_site("s") | {"/robots.txt": robots})
    assert "robots.txt asks" in reasons(run(site.url))
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    ("agent", "is_us"),
    [
        ("About", False),
        ("a", False),
        ("Aboutness-Images", False),
        ("ABOUTNESS", True),
        ("Aboutness/1.0 # them", True),
        ("other\rUser-agent: aboutness", True),
        ("*", True),
    ],
)
def test_a_group_of_rules_is_ours_only_by_our_whole_name(agent, is_us):
    assert Robots(f"User-agent: {agent}\nDisallow: /").allows("http://a.example/x") != is_us


def test_a_wish_to_wait_may_be_a_date():
    in_a_minute = formatdate(time.time() + 60, usegmt=True)
    assert seconds_asked({"Retry-After": in_a_minute}) == pytest.approx(60, abs=10)
    for never in ("Sun, 06 Nov 1994 08:49:37 GMT", "soon", "²", "-1", ""):
        assert seconds_asked({"Retry-After": never}) == 0


def test_a_server_that_names_a_distant_date_is_left_alone(run, serve):
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    site = serve({"/": lambda request: request.answer(503, Retry_After=in_an_hour)})
    assert "asks for pauses" in reasons(run(site.url))
    assert site.paths.count("/") == 1


def test_a_redirect_that_sets_a_cookie_and_returns_is_no_loop(run, serve):
    def guarded(page):
        def answer(request):
            if request.headers["Cookie"] == "seen=1":
                return request.answer(200, page)
            return request.answer(302, Location="/gate")

        return answer

    pages = {path: guarded(page) for path, page in small_site("s").items()}
    site = serve(pages | {"/gate": lambda r: r.answer(302, Location="/", Set_Cookie="seen=1")})
    assert run(site.url)["added"] == 4
    assert site.paths.count("/gate") == 1


def test_a_passing_failure_is_tried_again(run, serve):
    statuses = [503, 429, 200]
    site = serve({"/": lambda request: request.answer(statuses.pop(0), html(prose(1)))})
    assert run(site.url)["added"] == 1


def test_each_failing_site_shows_its_reason_and_holds_up_no_other(db, collection, run, serve):
    bomb = gzip.compress(bytes(20_000_000), 1)
    failing = {
        "seconds allowed": serve({"/": dripping}),
        "in a loop": serve({"/": redirect_to("/a"), "/a": redirect_to("/")}),
        "not a web address": serve({"/": redirect_to("mailto:nobody@example.org")}),
        "larger than the 1 MB": serve({"/": endless}),
        "It is larger": serve({"/": lambda r: r.answer(200, bomb, Content_Encoding="gzip")}),
        "status 404": serve({}),
        "tried 3 times": serve({"/": lambda request: None}),
    }
    good = serve(small_site("good"))
    run(*(site.url for site in failing.values()), good.url, page_seconds=2, megabytes=1)
    sites = sites_by_key(db, collection)
    assert [why for why, site in failing.items() if why not in sites[site.url].reason] == []
    assert sites[good.url].included
    assert sites[good.url].crawled_at < sites[failing["seconds allowed"].url].crawled_at


def test_the_limit_of_pages_is_kept_and_reported(run, serve):
    report = run(serve(small_site("s", pages=9)).url, pages=3)
    assert report["added"] == 3
    assert reasons(report) == "The limit of 3 pages was reached, with 7 more links."


def test_a_site_that_runs_out_of_time_keeps_what_it_has(run, serve, monkeypatch):
    monkeypatch.setattr(visit, "time", SimpleNamespace(monotonic=count(0, 25).__next__))
    report = run(serve(small_site("s")).url, site_minutes=1)
    assert report["added"] == 2
    assert reasons(report) == "The limit of time was reached, with 2 more links."


def test_a_seed_that_forwards_is_followed(db, collection, run, serve):
    new = serve(small_site("new"))
    old = serve({"/": html("", head=f'<meta http-equiv="Refresh" content="0; URL={new.url}">')})
    run(old.url)
    assert len(texts(db, collection, old.url)) == 4


def test_a_seed_that_redirects_takes_the_title_of_where_it_leads(db, collection, run, serve):
    site = serve({"/": redirect_to("/en/home"), "/en/home": html(prose(1), "Prison Watch")})
    run(site.url)
    assert sites_by_key(db, collection)[site.url].title == "Prison Watch"


def test_a_new_crawl_updates_only_what_changed(db, collection, run, serve):
    def tagged(request):
        same = request.headers["If-None-Match"] == '"1"'
        statuses.append(304 if same else 200)
        request.answer(statuses[-1], "" if same else html(prose("tagged")), ETag='"1"')

    statuses, site = [], serve(small_site("s") | {"/s-0": tagged})
    run(site.url)
    revision = collection.sites_revision
    same = run()
    assert (same["added"], same["updated"], collection.sites_revision) == (0, 0, revision)
    site.pages["/s-1"] = html(prose("changed"))
    del site.pages["/s-2"]
    assert (run()["updated"], statuses) == (1, [200, 304, 304])
    gone = prose("/s-2", 8)
    assert {prose("tagged"), prose("changed"), gone} <= set(texts(db, collection, site.url))


def test_a_cancelled_crawl_keeps_finished_sites_and_resumes(db, collection, run, serve):
    class CancelsHalfway(Progress):
        def update(self, stage, done=0, total=0):
            self.cancelled = self.cancelled or done == 1
            super().update(stage, done, total)

    quick, slow = serve(small_site("quick")), serve({"/": dripping})
    with pytest.raises(CancelledError):
        run(quick.url, slow.url, progress=CancelsHalfway(), page_seconds=300)
    assert sites_by_key(db, collection)[quick.url].included
    assert count_choices(db, collection)["unfinished"] == 1
    slow.pages, asked = small_site("slow"), len(quick.requests)
    assert (run()["added"], len(quick.requests)) == (4, asked)


def test_a_stopped_crawl_is_offered_for_resuming(db, collection, serve, client, work):
    first, second = serve(small_site("first")), serve(small_site("second"))
    add_entries(db, collection, [Seed(Origin("test"), site.url) for site in (first, second)])
    job = client.post("/c/default/sites/crawl", data={"pages": 2}).url.path
    assert "Resume" not in client.get("/c/default/").text
    client.post(f"{job}/cancel")
    one = {"site": sites_by_key(db, collection)[first.url].id}
    client.post("/c/default/sites/crawl-again", data=one)
    work()
    assert (len(first.paths), second.paths) == (3, [])
    for path in (job, "/c/default/", "/c/default/sites"):
        assert "A crawl stopped with 1 site to go" in client.get(path).text
    client.post("/c/default/sites/crawl-resume")
    work()
    assert (len(first.paths), len(second.paths)) == (3, 3)
    client.post(client.post("/c/default/sites/crawl").url.path + "/cancel")
    client.post("/c/default/sites/crawl-abandon")
    assert "A crawl stopped" not in client.get("/c/default/").text


def test_a_failed_second_crawl_shows_in_the_list(run, serve, client):
    site = serve(small_site("s"))
    run(site.url)
    site.pages["/"] = lambda request: request.answer(403)
    run()
    listed = client.get("/c/default/sites").text
    assert "Last crawl failed" in listed
    assert "status 403" in listed


def test_loopback_is_refused_unless_it_is_allowed(run, serve, configure):
    site = serve(small_site("s"))
    configure(crawl_allowed_ranges="")
    assert "private or local address" in reasons(run(site.url))
    assert site.paths == []


def test_a_redirect_cannot_leave_the_allowed_range(run, serve, forbidden):
    report = run(serve({"/": redirect_to(forbidden.url)}).url)
    assert "private or local address" in reasons(report)
    assert forbidden.paths == []


def test_a_changed_dns_answer_is_checked_again(run, serve, forbidden, monkeypatch):
    site, resolve = serve(small_site("s")), socket.getaddrinfo
    answers = iter([site.server_address])

    def fickle(host, port, *arguments, **options):
        if host == "fickle.test":
            host, port = next(answers, forbidden.server_address)
        return resolve(host, port, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", fickle)
    assert "private or local address" in reasons(run(f"http://fickle.test:{site.server_port}/"))
    assert (site.paths, forbidden.paths) == (["/robots.txt"], [])
