"""`draw` and `convert`, which write pictures and graph files."""

from __future__ import annotations

from dataclasses import dataclass, field

from ._display import brief
from ._family import Family, Formula
from ._graphs import is_graph
from ._job import Job, Target, run
from ._native import Position
from ._runner import File


@dataclass(frozen=True)
class Picture:
    """A drawing, which shows itself in a notebook."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    subject: Target | Formula,
    /,
    *ranges: str,
    output: File | None = None,
    misere: bool = False,
    where: Formula | None = None,
    losing: bool = False,
    blank: bool = False,
    title: str | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    **variables: object,
) -> Picture:
    """Draws the graph of a position, a graph, or with ranges a plot of a family.

    Args:
        output: also writes it to this file: .svg, .png, .dot or .tex.
        losing: plots only who wins.
        blank: leaves the answers off, for a worksheet.

    The rest are as for `table`.
    """
    if title is None and (isinstance(subject, Position) or is_graph(subject)):
        title = brief(subject, 60)
    asked = Family.of(draw, subject, ranges, variables, where)  # type: ignore[arg-type]

    def work(job: Job) -> Picture:
        fields = {"losing": bool(losing), "blank": bool(blank), "title": title}
        request = {**fields, **asked.fields(job, "target")}
        if output is not None:
            job.protect_inputs()
            job.request("draw", {**request, "output": output}, bytes)
        return Picture(job.request("draw", request, bytes.decode))

    return run(work, dict(misere=bool(misere), time=time, memory=memory, threads=threads))


def convert(
    target: Target,
    output: File,
    *,
    to: str | None = None,
    misere: bool = False,
    time: float | None = None,
    memory: int | str | None = None,
) -> None:
    """Writes a graph, or the graph of a position, to a file in the format of its extension.

    `to` names another format, as for `grundy convert`.
    """

    def work(job: Job) -> None:
        text = job.expression(target)
        job.protect_inputs()
        job.request("convert", {"target": text, "output": output, "to": to}, bytes)

    run(work, dict(misere=bool(misere), time=time, memory=memory))
