"""`sweep` on local processes, and its results file."""

import importlib
import os
import shutil
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path

import grundy
import pytest
from grundy import Failure, solve, sweep
from grundy._results_file import ResultsFile
from grundy.games import nim, token
from support import endless, wait_for

MOST = 2
SAMPLE = Path(__file__).with_name("samples") / "sweep-1.jsonl"


@grundy.game
def taking(n):
    yield from map(taking, range(max(0, n - MOST), n))


def test_results_come_in_order_with_the_rules_as_they_are_now(monkeypatch):
    monkeypatch.setitem(globals(), "MOST", 3)

    def work(n):
        if isinstance(n, int):
            return -n
        answer = solve(n)
        return answer.value, answer.compiled, answer.best_move.to

    results = sweep(work, [*range(5000), taking(11), "taking(11)"])
    assert results == [*range(0, -5000, -1), *[(3, True, taking(8))] * 2]
    assert sweep(work, []) == []


def test_no_item_sinks_the_rest():
    def work(item):
        while item == "loop":
            pass
        actions = {
            "raise": lambda: 1 // 0,
            "exit": lambda: os._exit(1),
            "sleep": lambda: time.sleep(60),
            "search": lambda: solve(endless(10**15)),
            "lock": threading.Lock,
        }
        return actions[item]() if item in actions else item

    results = sweep(work, [1, "raise", "loop", "sleep", "search", 2, "lock", "exit", 3], time=0.4)
    kinds = [it.kind if isinstance(it, Failure) else it for it in results]
    assert kinds == [1, "error", "time", "time", "time", 2, "error", "crash", 3]
    assert "1 // 0" in results[1].traceback


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_a_killed_sweep_resumes_without_redoing_or_losing_items(script, tmp_path):
    text = """
        import os, sys, time, grundy

        def square(n):
            parent, run = int(os.environ['PARENT']), os.environ['RUN']
            while run == "first" and n >= 3:
                time.sleep(0.01)
                if os.getppid() != parent:
                    os._exit(0)
            time.sleep(0.35 * (run == "first"))
            return n * n, run

        os.environ.update(PARENT=str(os.getpid()), RUN=sys.argv[1])
        print(grundy.sweep(square, range(5), results="results.jsonl", workers=1))
    """
    file, first = tmp_path / "results.jsonl", script(text, "first")
    wait_for(lambda: file.exists() and file.read_text().count("\n") == 4)
    first.kill()
    first.wait()
    file.write_text(file.read_text() + '{"item": "3", "result": "(')
    expected = [(n * n, "first" if n < 3 else "second") for n in range(5)]
    for run in ("second", "third"):
        assert script(text, run).communicate()[0] == f"{expected}\n"


ANSWER = "again"


def sample(item):
    return ANSWER


ITEMS = ["0.77", (1, 2), nim(3), 4, 5, 6, grundy.path(2), taking(3)]
RECORDED = [(12, 71), {"a": [None, 1.5, {2}]}, nim(1) + nim(2), Fraction(1, 3)]
RECORDED += [Failure("time", "the time limit of 1 s was reached"), 2**2000]
RECORDED += [token(grundy.path(3), 0), 0]


@pytest.mark.parametrize(
    "resaved", [lambda it: it, lambda it: b"\xef\xbb\xbf" + it.replace(b"\n", b"\r\n").rstrip()]
)
@pytest.mark.parametrize("version", [1, 2])
def test_a_file_of_each_version_opens(tmp_path, resaved, version):
    stored = SAMPLE.with_name(f"sweep-{version}.jsonl").read_bytes()
    (file := tmp_path / "results").write_bytes(resaved(stored))
    for _ in range(2):
        assert sweep(sample, ITEMS[::-1], results=file) == RECORDED[::-1]


def test_a_file_of_version_1_learns_what_is_computed(tmp_path, monkeypatch):
    file = shutil.copy(SAMPLE, tmp_path)
    sweep(sample, ITEMS, results=file)
    monkeypatch.setitem(globals(), "ANSWER", "other")
    with pytest.raises(grundy.InputError, match="change to `ANSWER`"):
        sweep(sample, ITEMS, results=file)


PROGRAM = """
import enum, functools, random, sys, threading
from argparse import Namespace
from dataclasses import dataclass
from random import randint

import grundy, networkx, numpy
import helper

MOST = 2
WORDS = {"one", "two", "three", frozenset("abc")}
ARRAY = numpy.arange(3000)
NETWORK = networkx.path_graph(3)
OPTIONS = Namespace(last=5, run=random.random())
UNREAD = 1

class Side(enum.Enum):
    LEFT = 1

@dataclass(frozen=True)
class Heap:
    size: int = 4
    @functools.cached_property
    def half(self):
        return self.size // 2

HEAP = Heap()

@grundy.game
def taking(n):
    yield from map(taking, range(max(0, n - MOST), n))

@grundy.game
def named(n):
    yield from map(named, range(n // 3))

@grundy.game
def given(n):
    yield from map(given, range(n // 4))

@grundy.game
def spelt(n):
    yield from map(spelt, range(n // 5))

@functools.cache
def doubled(n):
    return n * 2

def made(step):
    def work(item, scale=7):
        "Gives a value."
        from later import LATE
        data = WORDS, ARRAY, NETWORK, OPTIONS.last, Side.LEFT, HEAP.half, randint, helper.BONUS
        return taking(1), doubled(step), grundy.solve(f"named({scale})")  # all of them
    return work

work = functools.partial(made(10), scale=8)
items = [1, given(9), "spelt(9)", grundy.games.token(grundy.graph("g.txt"), "a")]
"""
FILES = {"program.py": PROGRAM, "helper.py": "BONUS = 11\nSPARE = 1", "later.py": "LATE = 12"}
FILES["g.txt"] = "a b\nb c\n"


@pytest.fixture
def resume(tmp_path, monkeypatch):
    """Opens the results file for the program with one change, and gives what it has."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(old="", new=""):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        monkeypatch.syspath_prepend(folder)
        for name, text in FILES.items():
            (folder if name.endswith(".py") else tmp_path).joinpath(name).write_text(
                text.replace(old, new)
            )
        try:
            program = importlib.import_module("program")
            with ResultsFile("results", program.work) as ledger:
                found = ledger.recall(program.items, False)
                ledger.record(dict.fromkeys(range(4), ("old", {})))
            return list(found.values())
        finally:
            for name in ("program", "helper", "later"):
                sys.modules.pop(name, None)

    assert run() == []
    return run


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("MOST = 2", "MOST = 3", "`MOST`"),
        ('"three"', '"four"', "`WORDS`"),
        ("UNREAD = 1", "ARRAY[1500] = 0", "`ARRAY`"),
        ("UNREAD = 1", "NETWORK.add_edge(0, 2)", "`NETWORK`"),
        ("last=5", "last=6", "`OPTIONS.last`"),
        ("LEFT = 1", "LEFT = 2", "`Side"),
        ("size // 2", "size // 3", "`half`"),
        ("Heap()", "Heap(5)", "`HEAP`"),
        ("n - MOST", "n - MOST - 1", "`taking`"),
        ("n // 3", "n // 2", "`named`"),
        ("n * 2", "n * 3", "`doubled`"),
        ("made(10)", "made(9)", "`step`"),
        ("scale=7", "scale=6", "`work`"),
        ("scale=8", "scale=6", "the function"),
        ("BONUS = 11", "BONUS = 0", "`helper.BONUS`"),
        ("LATE = 12", "LATE = 0", "`later.LATE`"),
        ("n // 4", "n // 2", r"item given\(9\)"),
        ("n // 5", "n // 2", r"item spelt\(9\)"),
        ("b c\n", "c b\n", "item token"),
    ],
)
def test_results_from_before_a_change_are_refused(resume, old, new, named):
    before = Path("results").read_text()
    with pytest.raises(grundy.InputError, match=f"before a change to .*{named}"):
        resume(old, new)
    assert Path("results").read_text() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("UNREAD = 1", "\n\nUNREAD = 2"),
        ("SPARE = 1", "SPARE = 2"),
        ("Gives a value", "Gives three"),
        ("# all of them", ""),
        ("HEAP = Heap()", "HEAP = Heap(); HEAP.half, NETWORK.edges, NETWORK.degree"),
        ("def made", "doubled(1)\ndef made"),
    ],
)
def test_results_outlast_what_does_not_matter(resume, old, new):
    assert resume(old, new) == ["old"] * 4


def test_a_script_resumes_in_its_next_run(script, tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    # Before Python 3.12, a `cached_property` holds a lock and cannot be sent.
    text = PROGRAM.replace("functools.cached_property", "property")
    text += "print(grundy.sweep(work, items, results='results', workers=1)[0][1])"
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        assert script(text).communicate()[0] == "20\n"
        assert (tmp_path / "results").read_text().count("\n") == 5


def test_results_know_the_graph_files_that_were_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def work(name):
        Path("scratch.txt").write_text(f"from to\n{name} end\n")
        return grundy.label(name).losing, len(grundy.label("scratch.txt"))

    for name in ("one.txt", "two.txt"):
        Path(name).write_text("a b\n")
    first = sweep(work, ["one.txt", "two.txt"], results="results", workers=1)
    Path("two.txt").write_text("b a\n")
    assert sweep(work, ["one.txt"], results="results") == first[:1]
    with pytest.raises(grundy.InputError, match=r"change to `two\.txt`"):
        sweep(work, ["one.txt", "two.txt"], results="results")


def test_a_worker_solves_the_graph_that_the_caller_holds(tmp_path):
    (file := tmp_path / "g.txt").write_text("a b\n")
    G = grundy.graph(file)
    file.write_text("b a\n")
    assert sweep(lambda v: solve(token(G, v)).outcome, "ab", workers=1) == ["N", "P"]


def test_failures_are_done_again_on_request(tmp_path):
    file = shutil.copy(SAMPLE, tmp_path)
    for retry in (True, False):
        assert sweep(sample, [4, 5], results=file, retry=retry, workers=1) == [RECORDED[3], "again"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"grundy sweep"', '"notes"', "not the results file"),
        ('"version": 1', '"version": 3', "later version"),
        ('"sample"', '"other"', "results of `other`"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, old, new, words):
    (file := tmp_path / "results").write_text(text := SAMPLE.read_text().replace(old, new))
    with pytest.raises(grundy.InputError, match=words):
        sweep(sample, [7], results=file)
    assert file.read_text() == text


def test_work_that_cannot_be_done_is_refused_at_once(tmp_path):
    lock = threading.Lock()
    with pytest.raises(grundy.InputError, match="cannot be sent"):
        sweep(lambda _: lock.locked(), [1])
    with pytest.raises(grundy.InputError, match="cannot keep results"):
        sweep(abs, [1], results=tmp_path / "no" / "folder")
    with pytest.raises(TypeError, match="Client"):
        sweep(abs, [1], 4)


def test_positions_that_print_alike_are_not_confused(tmp_path):
    def made(most):
        @grundy.game
        def heap(n):
            yield from map(heap, range(max(n - most, 0), n))

        return heap

    with pytest.raises(grundy.InputError, match=r"print as heap\(7\)"):
        sweep(repr, [made(1)(7), made(2)(7)], results=tmp_path / "results", workers=1)


def test_a_worker_sees_a_module_as_the_caller_has_changed_it(script, tmp_path):
    (tmp_path / "settings.py").write_text("STEP = 1")
    (tmp_path / "steps.py").write_text("SCALE = 1\ndef scaled(n):\n    return SCALE * n")
    process = script("""
        import grundy, settings, steps
        from steps import scaled

        settings.STEP, steps.SCALE = 2, 10
        print(grundy.sweep(lambda n: scaled(n + settings.STEP), [1], workers=1))
    """)
    assert process.communicate()[0] == "[30]\n"
