"""A loopback server that the real SDKs talk to. A test scripts its answers with a function of the request.

    with Server(lambda asked: {"kind": "flowchart"}) as server:
        run_command("run", "--model", "openai/test", **server.variables)   # or: server.models(folder).open(...)
        assert len(server.asked) == 3

The function returns text, a value to send as JSON, a `Reply`, an `Error` or a `Raw`. The server speaks both
OpenAI's and Gemini's protocol, with their batch jobs.
"""

import json
import re
import threading
from base64 import b64decode, urlsafe_b64decode
from contextlib import suppress
from email import message_from_bytes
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
    details: list = []


class Raw(Struct):
    """A 200 with this body."""

    body: bytes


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


def _from_gemini(model, body):
    *pictures, words = body["contents"][0]["parts"]
    return Asked(
        model,
        body.get("systemInstruction", {"parts": [{"text": ""}]})["parts"][0]["text"],
        words["text"],
        [urlsafe_b64decode(part["inlineData"]["data"]) for part in pictures],
        body["generationConfig"].get("responseJsonSchema"),
        body,
    )


def _to_gemini(reply):
    if isinstance(reply, Error):
        return {
            "error": {
                "code": reply.status,
                "message": reply.message,
                "status": reply.code,
                "details": reply.details,
            }
        }
    candidate = {
        "finishReason": {"done": "STOP", "truncated": "MAX_TOKENS", "refused": "SAFETY"}[reply.finish]
    }
    if reply.finish != "refused":
        candidate["content"] = {"role": "model", "parts": [{"text": reply.text}]}
    thoughts = reply.output_tokens // 2
    usage = {
        "promptTokenCount": reply.input_tokens,
        "candidatesTokenCount": reply.output_tokens - thoughts,
        "thoughtsTokenCount": thoughts,
    }
    return {"candidates": [candidate], "usageMetadata": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self._batch_request(None))

    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.keys.add(
            self.headers["x-goog-api-key"] or self.headers["Authorization"].removeprefix("Bearer ")
        )
        if self.path == "/openai/chat/completions":
            self._send(self.server.answer(_from_openai(json.loads(data))), _to_openai)
        elif found := re.fullmatch("/v1(?:beta)?/models/(.+):generateContent", self.path):
            self._send(self.server.answer(_from_gemini(found[1], json.loads(data))), _to_gemini)
        else:
            reply = self._batch_request(data)
            self._send(reply if self.path == "/openai/files" else self.server.on_job() or reply)

    def _batch_request(self, data):
        server, path = self.server, self.path.partition("?")[0]
        name = path.removesuffix("/content").rpartition("/")[2]
        if path == "/openai/files":
            form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + data)
            return {
                "id": server.store(next(p for p in form.walk() if p.get_filename()).get_payload(decode=True))
            }
        if path.endswith("/content"):
            return server.files[name]
        if data:
            body = json.loads(data)
            job = (
                server.openai_job(body)
                if path == "/openai/batches"
                else server.gemini_job(name.partition(":")[0], body["batch"])
            )
            return job[0]
        if name == "batches":
            listed = [job[0] for job in server.jobs.values()]
            return (
                {"data": listed, "has_more": False} if path == "/openai/batches" else {"operations": listed}
            )
        return server.jobs[name][server.jobs_end] if name in server.jobs else Error(404)

    def _send(self, reply, spell=_to_openai):
        if isinstance(reply, Raw):
            reply = reply.body
        value = spell(reply) if isinstance(reply, Reply | Error) else reply
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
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
        self.variables = {"OPENAI_BASE_URL": f"{self.url}/openai", "OPENAI_API_KEY": KEY}
        self.variables |= {"GOOGLE_GEMINI_BASE_URL": self.url, "GEMINI_API_KEY": KEY}
        self.keys = set()
        self.files = {}
        self.jobs = {}
        """Each batch job as it looks while running, and when it has ended."""
        self.jobs_end = True
        self.on_job = lambda: None
        """Called when a job has been made. It may return an error to send instead of the job."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, asked):
        self.asked.append(asked)
        reply = self.script(asked)
        if isinstance(reply, Reply | Error | Raw):
            return reply
        return Reply(reply if isinstance(reply, str) else json.dumps(reply))

    def store(self, data):
        name = f"file-{len(self.files)}"
        self.files[name] = data
        return name

    def openai_job(self, body):
        answers, errors = [], []
        for line in map(json.loads, self.files[body["input_file_id"]].splitlines()):
            reply = self.answer(_from_openai(line["body"]))
            response = {"status_code": getattr(reply, "status", 200), "body": _to_openai(reply)}
            result = json.dumps({"custom_id": line["custom_id"], "response": response, "error": None})
            (errors if isinstance(reply, Error) else answers).insert(0, result + "\n")
        name = f"batch_{len(self.jobs)}"
        running = {"id": name, "status": "in_progress", "metadata": body["metadata"]}
        files = {"output_file_id": answers, "error_file_id": errors}
        ended = {field: self.store("".join(lines).encode()) for field, lines in files.items() if lines}
        self.jobs[name] = running, running | ended | {"status": "completed"}
        return self.jobs[name]

    def gemini_job(self, model, batch):
        results = []
        for item in batch["inputConfig"]["requests"]["requests"]:
            reply = self.answer(_from_gemini(model, item["request"]))
            if isinstance(reply, Error):
                result = {"error": {"code": 3 if reply.status == 400 else 13, "message": reply.message}}
            else:
                result = {"response": _to_gemini(reply)}
            results.insert(0, result | {"metadata": item["metadata"]})
        name = f"job{len(self.jobs)}"
        running = {"displayName": batch["displayName"], "state": "BATCH_STATE_RUNNING"}
        output = {"inlinedResponses": {"inlinedResponses": results}}
        ended = running | {"state": "BATCH_STATE_SUCCEEDED", "output": output}
        self.jobs[name] = [{"name": f"batches/{name}", "metadata": state} for state in (running, ended)]
        return self.jobs[name]

    def models(self, folder, profiles=None, **terms):
        """What a stage has as `tools.models`, with its cache in `folder`."""
        return Models(Session(Location.parse(str(folder)), profiles or {}, variables=self.variables, **terms))
