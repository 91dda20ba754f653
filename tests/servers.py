"""Stand-ins on loopback for the services that the product talks to."""

import json
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from kit import program


@contextmanager
def _running(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def serving(respond):
    """`respond` takes a request, and returns a body, or a status, a body and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = respond(self)
            status, body, *headers = answer if isinstance(answer, tuple) else (200, answer)
            content = (
                body
                if isinstance(body, bytes)
                else (body if isinstance(body, str) else json.dumps(body)).encode()
            )
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **dict(*headers)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = answer

        def log_message(self, *_):
            pass

    return _running(Handler)


def serving_folder(folder):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    return _running(partial(Handler, directory=str(folder)))


class GitHub:
    """Issue comments as the REST API documents them: by ascending id, in pages joined by a Link header."""

    def __init__(self):
        self.comments, self.issues, self.fail_on_page, self.hidden = [], [], None, 0
        self.shifting = False  # a comment is deleted between any two pages

    def post(self, login, body, at="2027-06-01T15:00:00Z", edited=None, type="User"):
        user = {"login": login, "id": len(login), "type": type}
        comment = {"id": len(self.comments) + 1, "user": user, "body": body, "author_association": "NONE"}
        self.comments.append({**comment, "created_at": at, "updated_at": edited or at})

    def __call__(self, request):
        url = urlsplit(request.path)
        issue = {
            "html_url": "https://github.com/example/ledger/issues/40",
            "comments": len(self.comments) + self.hidden,
        }
        if request.command == "POST" and url.path == "/repos/example/ledger/issues":
            self.issues.append(json.loads(request.body))
            return 201, issue
        if url.path == "/repos/example/ledger/issues/40":
            return issue
        page, size = int(parse_qs(url.query).get("page", [1])[0]), 10
        if not url.path.endswith("/issues/40/comments") or page == self.fail_on_page:
            return 403, {"message": "API rate limit exceeded"}
        if self.shifting and page > 1:
            del self.comments[0]
        link = f'<http://{request.headers["Host"]}/repositories/1/issues/40/comments?page={page + 1}>; rel="next"'
        return (
            200,
            self.comments[(page - 1) * size : page * size],
            {"Link": link} if self.comments[page * size :] else {},
        )


class Model:
    """Gives its answers in turn, and the last one from then on. Text is a completion; a tuple is raw."""

    def __init__(self, *answers, served="served-model"):
        self.answers, self.served, self.requests = list(answers), served, []

    def __call__(self, request):
        assert request.path == "/v1/chat/completions"
        self.requests.append(json.loads(request.body))
        answer = self.answers.pop(0) if self.answers[1:] else self.answers[0]
        if isinstance(answer, tuple):
            return answer
        return {"model": self.served, "choices": [{"message": {"role": "assistant", "content": answer}}]}


class Authority:
    """A real RFC 3161 authority: `openssl ts`, with a root and a signer of its own."""

    def __init__(self, folder):
        self.folder, self.down, self.pem = folder, False, folder / "chain.pem"
        folder.mkdir()
        new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 36500 -config ts.cnf"
        (folder / "serial").write_text("01\n")
        (folder / "ts.cnf").write_text(
            "[req]\ndistinguished_name = name\n[name]\n"
            "[root]\nbasicConstraints = critical,CA:true\nkeyUsage = critical,keyCertSign\n"
            "[signer]\nbasicConstraints = CA:false\nextendedKeyUsage = critical,timeStamping\n"
            "[tsa]\ndefault_tsa = test\n[test]\nserial = serial\nsigner_cert = signer.pem\nsigner_key = signer.key\n"
            "signer_digest = sha256\ndefault_policy = 1.2.3.4\ndigests = sha256\ness_cert_id_alg = sha256\n"
        )
        self._openssl(f"{new} -extensions root -subj /CN=Test-root -keyout root.key -out root.pem")
        self._openssl(
            f"{new} -extensions signer -subj /CN=Test-signer -keyout signer.key -out signer.pem -CA root.pem -CAkey root.key"
        )
        self.pem.write_text((folder / "signer.pem").read_text() + (folder / "root.pem").read_text())

    def _openssl(self, words):
        return subprocess.run(
            [program("openssl"), *words.split()], cwd=self.folder, capture_output=True, check=True
        ).stdout

    def __call__(self, request):
        if self.down:
            return 403, "Closed"
        (self.folder / "query").write_bytes(request.body)
        return self._openssl("ts -reply -config ts.cnf -queryfile query")
