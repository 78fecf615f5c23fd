"""Files of responses, and the command that scores them."""

import json

from tests.command import invoke

OPTIONS = ["SGD", "Adam", "RMSProp", "Lion"]


def row(question_id, form, answer, response, **more):
    options = OPTIONS if form == "choice" else []
    cells = {"format": form, "options": options, "answer": answer, "response": response}
    return {"question_id": question_id} | cells | more


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def totals(path, *flags):
    return json.loads(invoke("score", path, "--json", *flags).stdout)


def scored_rows(path, *flags):
    out = path.with_name("scored.jsonl")
    invoke("score", path, "--rows", out, *flags)
    return [json.loads(line) for line in out.read_bytes().splitlines()]
