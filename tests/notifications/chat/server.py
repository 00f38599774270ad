"""A stand-in on loopback for all five chat services. It answers as their docs say, limits included."""

import hmac
import json
import re
import sys
import threading
from base64 import b64decode, b64encode
from collections import namedtuple
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import UUID

from django.test import override_settings
from django.utils import timezone

from notifications.chat import sending
from notifications.chat.queue import GATHERING
from notifications.models import Chat

Answer = namedtuple("Answer", "status body headers", defaults=["", {}])
Post = namedtuple("Post", "path headers body")

SECRET = "S3cretS3cretS3cretS3cretS3cret00"
GROUP = "C" + "0123456789abcdef" * 2
SECRETS = {
    "discord": (f"https://discord.com/api/webhooks/1234567890/{SECRET}", ""),
    "slack": (f"https://hooks.slack.com/services/T000/B000/{SECRET}", ""),
    "telegram": ("-4001234567", f"123456:{SECRET}"),
    "line": (GROUP, SECRET),
    "json": (f"/hook/{SECRET}", f"whsec_{SECRET}"),
}
HANG_UP = Answer(0)


def units(text):
    return len(text.encode("utf-16-le")) // 2


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts = []  # every request
        self.shown = []  # the texts that the channel's members see
        self.next_answers = []  # given in place of taking the next messages
        self.loses_next_answer = False  # the message is taken, and then the line breaks
        self.before_answering = lambda: None
        self._ids = set()

    def connect(self, service="discord", now=None, **fields):
        now, (address, token) = now or timezone.now(), SECRETS[service]
        address = self.url + address if service == "json" else address
        fields = {"name": "Club", "address": address, "token": token, "created_at": now, "wake_at": now} | fields
        return Chat.objects.create(service=service, **fields)

    def hears(self, now=None):
        """The sentences that are new in the channel, once the worker has gathered what is true at `now`."""
        now, before = now or timezone.now(), len(self.shown)
        for moment in now, now + GATHERING:
            Chat.objects.exclude(wake_at=None).update(wake_at=moment)
            sending.send_due(moment)
        return self.sentences(before)

    def handle_error(self, request, client_address):
        """A sender that has hung up is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            raise

    def sentences(self, start=0):
        lines = [line for text in self.shown[start:] for line in text.replace("\u200b", "").splitlines()]
        return [line for line in lines if line and not line.startswith("http")]

    def answer(self, post, raw):
        if self.next_answers:
            return self.next_answers.pop(0)
        for service, start in ("discord", "/api/"), ("slack", "/services/"), ("telegram", "/bot"), ("line", "/v2/"):
            if post.path.startswith(start):
                return getattr(self, f"_{service}")(post)
        return self._signed_json(post, raw)

    def _discord(self, post):
        if not re.fullmatch(rf"/api/webhooks/1234567890/{SECRET}(\?.*)?", post.path):
            return Answer(404, {"message": "Unknown Webhook", "code": 10015})
        if not 0 < units(post.body["content"]) <= 2000:
            return Answer(400, {"message": "Invalid Form Body", "code": 50035})
        self.shown.append(post.body["content"])
        return Answer(200, {"id": "1"}) if "wait=true" in post.path else Answer(204)

    def _slack(self, post):
        if post.path != f"/services/T000/B000/{SECRET}":
            return Answer(404, "no_service")
        if not post.body.get("text"):
            return Answer(400, "no_text")
        self.shown.append(post.body["text"][:40_000])
        return Answer(200, "ok")

    def _telegram(self, post):
        if post.path != f"/bot123456:{SECRET}/sendMessage":
            return Answer(401, {"ok": False, "error_code": 401, "description": "Unauthorized"})
        if units(post.body["text"]) > 4096:
            return Answer(400, {"ok": False, "error_code": 400, "description": "Bad Request: message is too long"})
        self.shown.append(post.body["text"])
        return Answer(200, {"ok": True, "result": {"message_id": 1}})

    def _line(self, post):
        if post.path != "/v2/bot/message/push" or post.headers["Authorization"] != f"Bearer {SECRET}":
            return Answer(401, {"message": "Authentication failed. Confirm that the access token is valid."})
        texts = [message["text"] for message in post.body["messages"]]
        if post.body["to"] != GROUP or len(texts) > 5 or max(map(units, texts)) > 5000:
            return Answer(400, {"message": "The request body has 1 error(s)"})
        key = UUID(post.headers["X-Line-Retry-Key"])
        if key in self._ids:
            return Answer(409, {"message": "The retry key is already accepted"}, {"x-line-accepted-request-id": "1"})
        self._ids.add(key)
        self.shown += texts
        return Answer(200, {"sentMessages": [{"id": "1"}]})

    def _signed_json(self, post, raw):
        """As the Standard Webhooks specification says, it checks the signature and skips repeats."""
        message_id = post.headers["webhook-id"]
        signed = f"{message_id}.{post.headers['webhook-timestamp']}.".encode() + raw
        expected = b64encode(hmac.digest(b64decode(SECRET), signed, "sha256")).decode()
        if post.headers["webhook-signature"] != f"v1,{expected}":
            return Answer(401)
        if message_id not in self._ids:
            self._ids.add(message_id)
            self.shown.append("\n".join(news["text"] for news in post.body["news"]))
        return Answer(204)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        post = Post(self.path, self.headers, json.loads(raw or "{}"))
        self.server.posts.append(post)
        answer = self.server.answer(post, raw)
        self.server.before_answering()
        if answer == HANG_UP or self.server.loses_next_answer:
            self.server.loses_next_answer = False
            return
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST  # as a followed redirect would come

    def log_message(self, *arguments):
        pass


@contextmanager
def chat_server():
    server = ChatServer()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        with override_settings(CHAT_SERVERS=dict.fromkeys(SECRETS, server.url)):
            yield server
    finally:
        server.shutdown()
        server.server_close()
