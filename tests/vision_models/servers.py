"""A loopback server that the real SDKs talk to. A test scripts its answers with a function of the request.

    with Server(lambda asked: {"kind": "flowchart"}) as server:
        run_command("run", "--model", "openai/test", **server.variables)   # or: server.models(folder).open(...)
        assert len(server.asked) == 3

The function returns text, a value to send as JSON, a `Reply` or an `Error`.
"""

import json
import threading
from base64 import b64decode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from msgspec import Struct

from storage.files import Location
from vision_models import Models, Session

KEY = "sk-loopback-0123456789abcdef"


class Asked(Struct):
    model: str
    system: str
    text: str
    images: list[bytes]
    schema: dict | None
    body: dict


class Reply(Struct):
    text: str
    finish: str = "done"
    """Or "truncated" or "refused"."""
    input_tokens: int = 100
    output_tokens: int = 20


class Error(Struct):
    status: int
    message: str = "scripted error"
    code: str | None = None
    headers: dict = {}


def _from_openai(body):
    *system, user = body["messages"]
    parts = user["content"]
    return Asked(
        body["model"],
        system[0]["content"] if system else "",
        parts[-1]["text"],
        [b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts[:-1]],
        body.get("response_format", {}).get("json_schema", {}).get("schema"),
        body,
    )


def _to_openai(reply):
    if isinstance(reply, Error):
        return {"error": {"message": reply.message, "type": reply.code, "param": None, "code": reply.code}}
    message = {"role": "assistant", "content": None, "refusal": None}
    message["refusal" if reply.finish == "refused" else "content"] = reply.text
    finish = "length" if reply.finish == "truncated" else "stop"
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": reply.input_tokens, "completion_tokens": reply.output_tokens},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(_from_openai(body))
        data = json.dumps(_to_openai(reply)).encode()
        with suppress(ConnectionError):
            self.send_response(getattr(reply, "status", 200))
            for name, value in getattr(reply, "headers", {}).items():
                self.send_header(name, value)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, script=lambda asked: asked.text):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.asked = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.variables = {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": KEY}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, asked):
        self.asked.append(asked)
        reply = self.script(asked)
        if isinstance(reply, Reply | Error):
            return reply
        return Reply(reply if isinstance(reply, str) else json.dumps(reply))

    def models(self, folder, profiles=None):
        """What a stage has as `tools.models`, with its cache in `folder`."""
        return Models(Session(Location.parse(str(folder)), profiles or {}, variables=self.variables))
