"""`request`: any command, with any of its options."""

from __future__ import annotations

from typing import Any

from ._job import Job, run
from ._runner import parsed

_EXPRESSIONS = ("target", "family", "claim", "sum")
_LISTS_OF_EXPRESSIONS = ("ranges", "where")


def request(command: str, /, **fields: Any) -> Any:
    """Runs a command with the fields of the JSON API, and gives its JSON as Python data.

    It reaches every option, also those that have no keyword in the function of the command's name.
    `from_` and `with_` stand for `from` and `with`. Several answers, as under `each`, come as a
    list, and a format other than JSON as bytes. With `output`, the answer goes to that file alone.

    >>> request("table", family="kayles(n)", ranges=["n=1..9"], sum="n")
    {'total': 45}
    """
    fields = {name.removesuffix("_"): value for name, value in fields.items()}

    def read(reply: str | bytes) -> Any:
        if fields.get("output"):
            return None
        if isinstance(reply, bytes):
            return reply
        answers = [parsed(line) for line in reply.split("\n") if line]
        is_one = len(answers) == 1 and not fields.get("each") and not fields.get("batch")
        return answers[0] if is_one else answers

    def work(job: Job) -> Any:
        texts = {
            it: job.expression(fields[it]) for it in _EXPRESSIONS if fields.get(it) is not None
        }
        for given in map(fields.get, _LISTS_OF_EXPRESSIONS):
            job.expose_names([given] if isinstance(given, str) else given or ())
        if fields.get("output") or fields.get("proof"):
            job.protect_inputs()
        return job.request(command, texts, read)

    return run(work, fields)
