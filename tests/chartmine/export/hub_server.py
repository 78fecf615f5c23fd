"""A loopback Hugging Face hub with one dataset repository. Shards go through its Git LFS route."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "hf_loopback"
COMMIT = "c" * 40


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_one(self):
        hub, body = self.server.hub, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hub.bodies.append(body)
        if self.command != "PUT" and self.headers.get("Authorization") != f"Bearer {TOKEN}":
            status, reply = 401, {"error": "Invalid credentials"}
        else:
            status, reply = 200, hub.answer(self.path.partition("?")[0], body)
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = handle_one


class HubServer:
    def __init__(self):
        self.files, self.tags, self.large, self.bodies, self.created = (
            {".gitattributes": b""},
            {},
            {},
            [],
            None,
        )
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _commit(self, body):
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                self.files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                self.files[value["path"]] = self.large[value["oid"]]
            elif line["key"] == "deletedFile":
                del self.files[value["path"]]
        return {"commitUrl": f"{self.url}/datasets/lab/charts/commit/{COMMIT}", "commitOid": COMMIT}

    def answer(self, path, body):
        match path.removeprefix("/api/datasets/lab/charts").strip("/").split("/"):
            case ["api", "repos", "create"]:
                self.created = self.created or json.loads(body)
                return {"url": f"{self.url}/datasets/lab/charts"}
            case [""]:
                private = self.created.get("visibility") == "private" or bool(self.created.get("private"))
                return {"id": "lab/charts", "private": private}
            case ["refs"]:
                tags = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": COMMIT} for tag in self.tags]
                return {"branches": [], "converts": [], "tags": tags}
            case ["tree", _]:
                return [{"type": "file", "path": name, "size": 1, "oid": COMMIT} for name in self.files]
            case ["preupload", _]:
                names = [file["path"] for file in json.loads(body)["files"]]
                modes = {name: "lfs" if name.endswith(".parquet") else "regular" for name in names}
                return {
                    "files": [
                        {"path": name, "uploadMode": modes[name], "shouldIgnore": False} for name in names
                    ]
                }
            case [*_, "objects", "batch"]:
                objects = json.loads(body)["objects"]
                return {
                    "objects": [
                        o | {"actions": {"upload": {"href": f"{self.url}/lfs/{o['oid']}"}}} for o in objects
                    ]
                }
            case ["lfs", oid]:
                self.large[oid] = body
            case ["commit", _]:
                return self._commit(body)
            case ["tag", _]:
                self.tags[json.loads(body)["tag"]] = dict(self.files)
        return {}
