"""`grader submit` against stand-in sites that misbehave."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from server.running import work
from support import write_files

from grader.cli import main

PROFILE = {"username": "ada", "course": "ML", "exercises": ["logistic"], "max_upload_bytes": 2**20}
RECEIPT = {
    "id": 1,
    "exercise": "logistic",
    "received_at": "2031-03-01T23:58:00+01:00",
    "digest": "abc",
    "repeated": True,
    "attempts_used": 1,
    "attempt_limit": 3,
}
HANG_UP = None


@pytest.fixture(autouse=True)
def student(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("GRADER_SITE", raising=False)
    monkeypatch.setattr("grader.client.site._PAUSES_BEFORE_RETRY", (0, 0))
    monkeypatch.chdir(write_files(tmp_path / "work", work()))


@pytest.fixture
def fake_site():
    """A site that gives these (status, JSON, headers) replies in turn, and notes each token."""
    servers = []

    def start(*replies):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                self.server.tokens.append(self.headers["Authorization"])
                if reply := replies[len(self.server.tokens) - 1]:
                    status, body, *headers = reply
                    self.send_response(status)
                    for header in headers:
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(json.dumps(body).encode())

            do_POST = do_GET

            def log_message(self, *args):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.tokens, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def submit(site, *words):
    return main(["submit", "--site", site.url, "--token", "secret", *words])


def test_with_nothing_set_up_it_says_what_to_do(capsys):
    assert main(["submit"]) == 2
    assert "grader submit --login --site" in capsys.readouterr().err


def test_a_saved_token_goes_to_its_own_site_alone(fake_site, monkeypatch, capsys):
    own, other = fake_site((200, PROFILE)), fake_site()
    assert submit(own, "--login") == 0
    assert main(["submit", "--site", other.url]) == 2
    monkeypatch.setenv("GRADER_SITE", own.url)
    monkeypatch.setenv("GRADER_TOKEN", "from the environment")
    assert main(["submit", "--site", other.url]) == 2
    assert (other.tokens, "No token is saved" in capsys.readouterr().err) == ([], True)


def test_a_redirect_is_not_followed(fake_site, capsys):
    other = fake_site()
    assert submit(fake_site((302, {}, ("Location", other.url)))) == 2
    assert (other.tokens, "redirects to" in capsys.readouterr().err) == ([], True)


def test_a_refused_token_is_not_saved(fake_site, tmp_path, capsys):
    assert submit(fake_site((401, {"error": "no"}))) == 2
    assert "does not accept this token" in capsys.readouterr().err
    assert not (tmp_path / "config").exists()


def test_a_lost_reply_is_sent_again(fake_site, capsys):
    site = fake_site((200, PROFILE), HANG_UP, (502, {}), (200, RECEIPT), (200, {"waiting": True}))
    assert submit(site, "--wait", "0") == 0
    printed = capsys.readouterr().out
    assert "2031-03-01 23:58:00+01:00" in printed and "no attempt was spent" in printed


@pytest.mark.parametrize(
    ("replies", "complaint"),
    [
        ([(200, PROFILE), *[HANG_UP] * 3], "There is no receipt"),
        ([(200, PROFILE), (200, RECEIPT), *[HANG_UP] * 3], "Your work is handed in"),
        ([(200, PROFILE), (403, {"error": "Closed\x1b[2J"})], "Closed\\x1b[2J"),
        ([(200, PROFILE | {"exercises": ["logistic", "linear"]})], "--exercise: logistic, linear"),
        ([(200, PROFILE | {"max_upload_bytes": 10})], "over the site's limit"),
        ([(200, "<html>")], "does not answer as a grader's site"),
    ],
)
def test_trouble_is_told_plainly(fake_site, capsys, replies, complaint):
    assert submit(fake_site(*replies)) == 2
    assert complaint in capsys.readouterr().err


@pytest.mark.parametrize("address", ["file:///etc", "http://", "http://[", "localhost:port"])
def test_what_is_not_an_address_is_refused(address, capsys):
    assert main(["submit", "--site", address, "--token", "secret"]) == 2
    assert "not a site's address" in capsys.readouterr().err
