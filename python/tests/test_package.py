"""The command, the stubs, the manual and the examples."""

import ast
import doctest
import graphlib
import importlib
import json
import pkgutil
import re
import subprocess
import sys
import urllib.request
from importlib.metadata import version
from pathlib import Path

import grundy
import nbclient
import nbformat
import pytest
from support import COMMAND, ROOT

MODULES = [it.name for it in pkgutil.iter_modules(grundy.__path__, "grundy.")]


def test_the_command_has_the_version_and_the_exit_status():
    said = subprocess.check_output([sys.executable, "-m", "grundy", "--version"], text=True)
    assert said.split() == ["grundy", grundy.__version__] == ["grundy", version("grundy")]
    assert subprocess.run([COMMAND, "solve", "nim("], capture_output=True).returncode == 2


def test_the_page_can_start_its_workers():
    with subprocess.Popen([COMMAND, "serve", "--port=0"], stdout=subprocess.PIPE) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline().decode())[0].rstrip("/")
            body = json.dumps({"target": "nim(1, 2)"}).encode()
            request = urllib.request.Request(
                f"{url}/api/solve", body, {"Content-Type": "application/json"}
            )
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert json.load(direct.open(request))["value"] == 3
        finally:
            server.kill()


def test_no_other_library_is_needed(script):
    process = script("""
        import sys
        sys.modules.update(dict.fromkeys(["numpy", "pandas", "networkx", "distributed", "IPython"]))
        import grundy
        values = grundy.table("nim(n)", n=range(3))
        print(values.values, "<table>" in values._repr_html_(), grundy.label("path(1)").losing)
        values.to_numpy()
    """)
    output, errors = process.communicate()
    assert output == "[0, 1, 2] True [0]\n"
    assert "pip install numpy" in errors


def test_each_public_name_is_listed_and_documented():
    manual = (ROOT / "docs" / "python.md").read_text()
    assert {name for name in vars(grundy) if name[0] != "_"} == set(grundy.__all__)
    for name in grundy.__all__:
        assert getattr(grundy, name).__doc__
        assert re.search(rf"`(@?grundy\.)?{name}\b", manual), name


def test_no_modules_import_each_other_in_a_ring():
    def imports(module):
        tree = ast.parse(Path(importlib.util.find_spec(module).origin).read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                names = [node.module] if node.module else [it.name for it in node.names]
                yield from (f"grundy.{name}" for name in names)

    graph = {it: set(imports(it)) for it in MODULES if it != "grundy._native"}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("grundy._game") < order.index("grundy._job") < order.index("grundy._solve")


def test_the_stub_of_the_catalogue_lists_every_game():
    stub = ast.parse((ROOT / "python" / "grundy" / "games.pyi").read_text())
    declared = [it.target.id for it in stub.body if isinstance(it, ast.AnnAssign)]
    assert declared == grundy.games.__all__


def test_the_examples_of_the_docstrings():
    runner = doctest.DocTestRunner()
    for module in map(importlib.import_module, ["grundy", *MODULES]):
        for example in doctest.DocTestFinder().find(module):
            runner.run(example)
    assert runner.failures == 0 < runner.tries


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_the_manual(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("".join(blocks), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert failed == 0 < tried


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=120)
    shown = [it.data for cell in notebook.cells for it in cell.get("outputs", []) if "data" in it]
    texts = [it["text/plain"] for it in shown]
    assert "(<Move take 2: share(24) -> share(22)>, True)" in texts
    assert texts[-1] == "[1, 2, 3, 4, 5, 6, 7, 8]"
    assert sum("image/svg+xml" in it for it in shown) == 2
    assert sum("text/html" in it for it in shown) == 5


def test_the_octal_codes_are_classified():
    program = [sys.executable, ROOT / "examples" / "octal_codes.py", "--last=180"]
    lines = subprocess.check_output(program, text=True).splitlines()
    assert len(lines) == 512
    assert {"0.77   period 12 from 71", "0.07   period 34 from 53", "0.6    open"} <= set(lines)
    assert not any("not classified" in line for line in lines)
