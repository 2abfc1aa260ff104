"""The functions agree with the commands of their names."""

import math
import pickle
import re
from fractions import Fraction
from itertools import combinations

import grundy
import numpy as np
import pytest
from grundy import solve, table
from grundy.games import kayles, nim, take, token, wythoff
from support import command, endless, imported


def as_json(move):
    fields = {"from": move.from_, "to": move.to, "result": move.result}
    return {"component": move.component, "label": move.label} | {
        name: str(it) for name, it in fields.items()
    }


@pytest.mark.parametrize("misere", [False, True])
def test_solve(misere):
    text = "nim(3) + kayles(6) + take(6, most=3)"
    expected = command("solve", text, *["--misere"] * misere)
    answer = solve(text, misere)
    assert (answer.outcome, answer.value) == (expected["outcome"], expected["value"])
    assert list(map(as_json, answer.winning_moves)) == expected["winning_moves"]
    assert as_json(answer.best_move) == expected["best_move"]
    assert pickle.loads(pickle.dumps(answer)) == answer == solve(grundy.Position(text), misere)


def test_the_options_of_solve():
    brief = solve(nim(3, 4), only="outcome")
    assert (brief.outcome, brief.value, brief.winning_moves) == ("N", None, None)
    cut = solve(nim(*[1] * 201), limit=2)
    assert (len(cut.winning_moves), cut.complete) == (2, False)
    assert "`limit=0` lists them all" in str(cut)
    assert len(solve(nim(*[1] * 201), limit=0).winning_moves) == 201
    assert "mex" in str(solve(nim(2), explain=True))
    exact = solve(grundy.games.at_least_half(2**50), extrapolate=True, only="value")
    assert (exact.value, exact.status) == (51, "proved")
    assert (solve(0).outcome, solve(0).best_move) == ("P", None)


@pytest.mark.parametrize("most", [2, Fraction(2)])
def test_a_law_is_sought_in_the_game_itself_whatever_its_name(most):
    def made():
        @grundy.game
        def dim(n):
            for k in range(1, min(n, int(most)) + 1):
                if math.gcd(n, k) > 0:  # The prover cannot read this.
                    yield dim(n - k)

        return dim

    guess = solve(made()(10**15), extrapolate=True, only="value")
    assert (guess.value, guess.compiled) == (10**15 % 3, type(most) is int)
    assert guess.status == "observed" and "observed" in repr(guess)
    with pytest.raises(grundy.InputError, match="rename"):
        solve(made()(10**15) + made()(10**15), extrapolate=True)
    far = grundy.table(made(), n=[2**50], extrapolate=True)
    assert list(far.to_pandas()["status"]) == ["observed"]


def test_a_dict_gives_the_successors_of_each_vertex():
    made = grundy.graph({(0, 1): [(0, 0)], (5, 5): []})
    assert (made.arcs, len(made.vertices)) == ([((0, 1), (0, 0))], 3)
    with pytest.raises(grundy.InputError, match="list of successors"):
        grundy.graph({(0, 1): 2.5})


def test_a_family_may_be_text_a_game_or_a_function():
    rows = command("table", "take(n, most=k)", "k=1..3", "n=0..9")["rows"]
    expected = [grundy.Row(tuple(it["at"]), it["outcome"], it["value"]) for it in rows]
    for family in ["take(n, most=k)", lambda n, k: take(n, most=k)]:
        assert list(table(family, "k=1..3", n=range(10))) == expected
        assert list(table(family, k=iter([1, 2, 3]), n=np.arange(10))) == expected
    assert table(take, n=range(10), most=3).values == [it.value for it in expected[20:]]
    assert table(lambda n: kayles(2 * n), n=range(5)).values == [0, 2, 1, 3, 1]
    assert table(0.77, n=range(0, 10, 2)).values == [0, 2, 1, 3, 1]
    coins = table("welter(*s)", s=combinations(range(4), 2), where=lambda s: 0 not in s)
    assert [(it.at, it.value) for it in coins] == [(((1, 2),), 2), (((1, 3),), 1), (((2, 3),), 0)]


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: table("kayles(n)", "n=1..3", misre=True), "`misre`.*did you mean `misere`"),
        (lambda: table(kayles, n=range(3), misre=True), "did you mean `misere`"),
        (lambda: table(nim, a=range(3), misre=True), "did you mean `misere`"),
        (lambda: table(nim, a=range(3), thread=2), "did you mean `threads`"),
        (lambda: table(nim, a=range(3), verbose=True), "the settings are"),
        (lambda: table("0.77", n=range(3), m=range(3)), "`m`"),
        (lambda: table("take(n, most=3)", n=range(3), most=2), "`most`"),
        (lambda: grundy.pattern("kayles(n)", limit=3), "setting of `pattern`"),
        (lambda: grundy.check("losing(nim(n, n))", n=[1], losing=True), "setting of `check`"),
        (lambda: grundy.quotient(kayles(3), misere=True), "setting of `quotient`"),
        (lambda: grundy.draw(nim(2), tilte="Two"), "did you mean `title`"),
    ],
)
def test_a_keyword_is_a_setting_or_a_variable(ask, words):
    with pytest.raises(grundy.InputError, match=f"(?s){words}"):
        ask()


def test_a_variable_may_serve_only_a_range_or_the_filter():
    assert table("nim(n)", "n=0..k", k=2).values == [0, 1, 2]
    assert table("nim(n)", n=range(5), least=3, where="n >= least").values == [3, 4]
    assert table(kayles, n=range(5), least=3, where=lambda n, least: n >= least).values == [3, 1]
    assert table(nim, a=range(2), b=5).values == [5, 4]


def test_no_output_overwrites_an_input(tmp_path):
    (arcs := tmp_path / "arcs.dot").write_text("digraph { a -> b [color=red] }")
    (rules := tmp_path / "down.py").write_text(
        "import grundy\n@grundy.game\ndef down(n):\n    yield from map(down, range(n))\n"
    )
    texts = {it: it.read_text() for it in (arcs, rules)}
    (alias := tmp_path / "alias.dot").hardlink_to(arcs)
    (picture := tmp_path / "picture.svg").hardlink_to(rules)
    G, down = grundy.graph(arcs), imported(rules).down
    text = f"token(graph({str(arcs)!r}), 'a')"
    for ask in [
        lambda: grundy.convert(arcs, alias),
        lambda: grundy.convert(G, alias),
        lambda: grundy.convert(pickle.loads(pickle.dumps(G)), alias),
        lambda: grundy.convert(grundy.Position(text), alias),
        lambda: grundy.convert(down(3), rules, to="dot"),
        lambda: grundy.draw(text, output=alias),
        lambda: grundy.draw(token(G, "a"), output=alias),
        lambda: grundy.draw(lambda n: down(n), n=range(3), output=picture),
        lambda: solve(down(3), proof=rules),
        lambda: solve("down(3)", proof=rules),
        lambda: solve(token(G, "a"), proof=alias),
    ]:
        with pytest.raises(grundy.InputError, match="would overwrite"):
            ask()
    with pytest.raises(grundy.InputError, match="named for both"):
        solve(kayles(9), proof=tmp_path / "one", checkpoint=tmp_path / "one")
    assert {it: it.read_text() for it in texts} == texts


def test_a_table_lends_its_memory_to_numpy():
    values = table(wythoff, a=range(3), b=range(4))
    assert values.to_numpy().tolist() == [[0, 1, 2, 3], [1, 2, 0, 4], [2, 0, 1, 5]]
    assert np.shares_memory(values.to_numpy(), np.asarray(values))
    assert not np.shares_memory(values.to_numpy(), np.array(values))
    assert table(wythoff, "a=0..2", "b=a..2").to_numpy().shape == (6,)
    frame = values.to_pandas()
    assert list(frame.columns) == ["a", "b", "outcome", "value"]
    assert frame.query("outcome == 'P'")[["a", "b"]].values.tolist() == [[0, 0], [1, 2], [2, 1]]


def test_a_value_that_is_no_number_never_passes_for_one():
    values = table("token(graph([(0, 0), (0, 1)]), v)", v=range(2))
    assert values.values == [grundy.Infinite((0,)), 0]
    assert values.to_numpy().tolist() == [None, 0]
    assert values.to_pandas()["value"].tolist() == values.values
    for refused in (values, table(nim, n=range(3), only="outcome")):
        with pytest.raises(grundy.InputError):
            np.asarray(refused)


def test_a_limit_leaves_what_was_found():
    with pytest.raises(grundy.TimeLimitError) as caught:
        table(endless, n=[0, 10**15], time=0.2)
    assert (caught.value.partial.values, caught.value.partial.complete) == ([0], False)
    assert not table(nim, n=range(10**14), limit=3).complete


def test_pattern_and_check():
    law = grundy.pattern(kayles).patterns[0]
    assert (law.period, law.preperiod, law.status) == (12, 71, "proved")
    assert grundy.check(law.claim, n=range(500))
    refuted = grundy.check(lambda n: solve(kayles(n)).value < 3, n=range(7), all=True)
    assert not refuted
    assert [it.at for it in refuted.counterexamples] == [{"n": 3}, {"n": 5}, {"n": 6}]


def test_counts_of_sums():
    found = grundy.count(kayles, n=range(1, 8), parts=3, unordered=True, mod="10**9", misere=True)
    flags = ["--parts", "3", "--unordered", "--misere"]
    expected = command("count", "kayles(n)", "n=1..7", *flags)
    assert {"losing": found.losing, "winning": found.winning} == expected
    long = grundy.count("nim(n)", n=range(16), parts=5000)
    assert long.losing == 16**4999
    assert len(repr(long)) > 12_000


def test_the_helpers_are_those_of_the_solver():
    for name in ["divisors", "factors", "zeckendorf"]:
        lists = [getattr(grundy, name)(n) for n in range(200)]
        assert grundy.check(f"{name}(n) == {lists}[n]", n=range(200))


def test_remoteness():
    table = grundy.table("take(n, most=3)", n=range(3, 6), remoteness=True)
    assert table.remoteness == [row.remoteness for row in table] == [1, 2, 3]
    assert list(table.to_pandas()["remoteness"]) == [1, 2, 3]
    assert solve("nim(1) + nim(2)", remoteness=True).remoteness == 3


def test_an_interval_of_moves_is_never_listed():
    position = grundy.games.subtraction(5 * 10**12, moves=range(10**11, 10**12 + 1))
    assert solve(position).value == 6
    assert pickle.loads(pickle.dumps(position)) == position


def test_misere_theory():
    expected = command("solve", "kayles(5)", "--genus", "--form")
    assert grundy.genus(kayles(5)) == grundy.Genus(4, (1, 4, 6), expected["tame"])
    assert grundy.form(kayles(5)) == expected["form"]
    found = grundy.quotient(grundy.games.notakto())
    assert (found.order, found.losing) == (18, 4)
    assert set(found.map.values()) & set(found.losing_elements)


def test_proofs(tmp_path):
    file = tmp_path / "proof"
    answer = solve(endless(9) + grundy.games.cram(3, 4), proof=file)
    checked = grundy.verify(file)
    assert (checked.valid, checked.position, checked.value) == (True, str(answer.position), 1)
    file.write_text(file.read_text().replace("value 1", "value 2"))
    assert not grundy.verify(file)
    with pytest.raises(grundy.InputError, match="compiled"):
        solve(grundy.game(lambda _=object: [])(), proof=file)


def test_draw(tmp_path):
    picture = grundy.draw(nim(1, 2), output=tmp_path / "nim.png")
    assert (tmp_path / "nim.png").read_bytes().startswith(b"\x89PNG")
    assert "nim(1, 2)" in picture._repr_svg_()
    assert "<svg" in grundy.draw(wythoff, a=range(5), b=range(5), losing=True).svg


def test_a_long_table_shows_its_ends():
    text = repr(table(kayles, n=range(10_000)))
    assert len(text.splitlines()) < 30
    assert re.search(r"9999 +N +8$", text)


def test_request_reaches_options_that_have_no_keyword():
    ranges = ["k=1..2", "n=1..4"]
    totals = grundy.request(
        "table", family="take(n, most=k)", ranges=ranges, each=["k"], losing=True, sum="n"
    )
    assert totals == [{"at": {"k": 1}, "total": 6}, {"at": {"k": 2}, "total": 3}]
    assert grundy.request("solve", target=grundy.path(2), from_=["0"])["outcome"] == "D"
    assert grundy.request("moves", target="nim(1)", format="csv").startswith(b"label,result")
    with pytest.raises(grundy.InputError, match="did you mean `misere`"):
        grundy.request("solve", target="nim(1)", misre=True)
