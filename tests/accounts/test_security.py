import pytest

from app.http.long_forms import FORM_LIMIT_MB


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("192.0.2.7", 200),
        ("Library.example.org", 200),
        ("alias.example.org", 200),
        ("other.example.org", 400),
        ("localhost.example.org", 400),
        ("other.example.org@localhost", 400),
        ("[", 400),
    ],
)
def test_the_host_is_checked(stranger, configure, host, status):
    configure(url="https://library.example.org", allowed_hosts="alias.example.org")
    assert stranger.get("/sign-in", headers={"Host": host}).status_code == status


def test_pages_and_failures_carry_the_policy(stranger):
    for path in ("/sign-in", "/nothing", "/static/icon.svg"):
        policy = stranger.get(path).headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy


def test_a_planted_cookie_does_not_pass_for_the_form_token(client, stranger):
    client.cookies.update(stranger.cookies)
    answer = client.post("/collections", data={"name": "Forged"}, headers=stranger.headers)
    assert answer.status_code == 403


def test_a_form_from_another_site_is_refused(client):
    headers = {"Sec-Fetch-Site": "same-site"}
    assert client.post("/collections", data={"name": "Forged"}, headers=headers).status_code == 403


@pytest.mark.parametrize("start", ["/library", ""])
def test_a_proxy_may_keep_the_prefix_or_take_it_off(stranger, configure, start):
    configure(url="http://localhost/library/")
    answer = stranger.get(f"{start}/account", follow_redirects=False)
    assert answer.headers["Location"] == "/library/sign-in?next=%2Faccount"
    assert stranger.get(f"{start}/static/icon.svg").status_code == 200


def test_an_upload_past_the_limit_is_refused_and_not_kept(
    client, collection, configure, installation
):
    configure(upload_limit_mb=1)
    answer = client.post("/c/default/sites/import", files={"files": ("a.txt", bytes(2**20))})
    assert answer.status_code == 413
    assert "limit of 1 MB" in answer.text
    assert not list(installation.glob("uploads/*"))


def test_a_stranger_cannot_send_as_much_as_an_upload(stranger):
    body = (bytes(2**20) for _ in range(FORM_LIMIT_MB + 1))  # with no length declared
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    assert stranger.post("/sign-in", content=body, headers=headers).status_code == 413


def test_the_access_log_holds_no_secret(stranger, configure, capsys):
    configure(access_log=True)
    for path in ("/join/hush", "/welcome/hush", "/take/hush/sites", "/sign-in?next=/take/hush"):
        stranger.get(path)
    log = capsys.readouterr().err
    assert "GET /take/-/sites" in log
    assert "hush" not in log
