"""Limits, threads, signals, progress and panics."""

import io
import os
import signal
import sys
import threading

import grundy
import pytest
from grundy import _native, _progress, solve
from grundy.games import nim
from support import endless, wait_for, without_source

COUNTING = without_source("from grundy import game\n@game\ndef up(n):\n    yield up(n + 1)")["up"]
GATEWAY = grundy.game(lambda _=object: [grundy.games.subtract_a_square(10**15)])


@pytest.mark.parametrize("position", [endless(10**15), COUNTING(0), GATEWAY()], ids=str)
def test_each_path_keeps_to_its_time_and_lets_other_threads_run(position):
    errors = []

    def work():
        with pytest.raises(TimeoutError, match="time limit") as caught:
            solve(position, time=0.4)
        errors.append(caught.type)

    thread, turns = threading.Thread(target=work), 0
    thread.start()
    while thread.is_alive():
        thread.join(0.001)
        turns += 1
    assert errors == [grundy.TimeLimitError]
    assert turns > 5


def test_memory_is_limited():
    with pytest.raises(grundy.MemoryLimitError, match="2 MiB"):
        solve("wythoff(9000, 9000) + nim(1)", memory="2M")


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_stops_each_path_and_leaves_the_solver_usable(script):
    process = script("""
        import threading, grundy

        @grundy.game
        def stuck():
            while object():
                pass

        @grundy.game
        def gateway(_=object):
            yield grundy.games.subtract_a_square(10**15)

        for position in ["subtract_a_square(10**15)", stuck(), gateway()]:
            try:
                threading.Timer(0.2, print, ["working"], {"flush": True}).start()
                grundy.solve(position)
            except KeyboardInterrupt:
                print(grundy.solve("nim(1, 2)").value, flush=True)
    """)
    for _ in range(3):
        assert process.stdout.readline() == "working\n"
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == "3\n"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("kind", [Terminal, io.StringIO])
def test_progress_shows_on_a_terminal_and_is_then_wiped(kind, monkeypatch):
    monkeypatch.setattr(_progress, "DELAY", 0)
    monkeypatch.setattr(sys, "stderr", screen := kind())

    @grundy.game
    def onward(n):
        if "positions" in screen.getvalue() or (kind is not Terminal and n == 20_000):
            raise EOFError
        yield onward(n + 1)

    with pytest.raises(EOFError):
        solve(onward(0), only="outcome", time=60)
    assert screen.getvalue().endswith(" \r") if kind is Terminal else not screen.getvalue()


def test_a_rule_may_call_the_solver_from_many_threads():
    @grundy.game
    def nested(n):
        yield from map(nested, range(solve(nim(n)).value))

    values = {}
    for n in range(8):
        threading.Thread(target=lambda n=n: values.update({n: solve(nested(n)).value})).start()
    wait_for(lambda: len(values) == 8)
    assert values == {n: n for n in range(8)}


@pytest.mark.skipif(not hasattr(_native.Job, "_panic"), reason="only a debug build can be asked to")
@pytest.mark.parametrize("runs_python", [False, True])
def test_a_panic_becomes_an_exception(runs_python):
    job = _native.Job("{}", [], _native.Memory(), print, runs_python)
    with pytest.raises(grundy.InternalError, match="as the test asked"):
        job._panic()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"time": -1}, "`time`"),
        ({"memory": "lots"}, "`memory`"),
        ({"threads": 0}, "`threads`"),
        ({"only": "all"}, "`only`"),
        ({"limit": -1}, "`limit`"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(ValueError, match=words) as caught:
        solve(nim(1), **options)
    assert caught.type is grundy.InputError
