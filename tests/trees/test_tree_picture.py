"""The dtreeviz picture, read back from its SVG."""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

from forestlab.analysis.tree_view import tree_view
from forestlab.figures import theme
from forestlab.figures.tree_picture import tree_picture
from forestlab.progress import listening
from tests.odd_tables import ODD
from tests.trees.tree_tables import mixed, model_of

SVG = "{http://www.w3.org/2000/svg}"


def boxes(svg):
    """From the top left down: each node's lines of text, and whether it is highlighted."""
    found = {}
    for group in ElementTree.fromstring(svg).iter(f"{SVG}g"):
        title = group.findtext(f"{SVG}title") or ""
        if group.get("class") == "node" and title != "legend":
            is_marked = any(part.get("stroke") == theme.ACCENT for part in group)
            found[int(title[4:])] = [text.text for text in group.iter(f"{SVG}text")], is_marked
    return [found[place] for place in sorted(found)]


def sizes(svg):
    return [int(re.search(r"n=(\d+)", " ".join(lines))[1]) for lines, _ in boxes(svg)]


@pytest.mark.parametrize(("index", "alpha", "row"), [(0, 0.0, 0), (1, 0.03, 5), (None, 0.0, 9)])
def test_it_shows_the_diagrams_counts_answers_and_path(index, alpha, row):
    table = mixed()
    table.X[0, [0, 2, 3]] = np.nan
    model = model_of(table, ccp_alpha=alpha)
    svg, view = tree_picture(model, index, 3, row), tree_view(model, index, row, tips=999)
    nodes = [node for node in view.nodes if node.is_kept and node.depth <= 3]
    assert sizes(svg) == [node.in_bag.sum() for node in nodes]
    for node, (lines, is_marked) in zip(nodes, boxes(svg), strict=True):
        assert is_marked == (node.id in view.path.nodes)
        if not node.is_split:
            assert table.schema.classes[node.answer] in lines
        elif node.depth == 3:
            assert f"+ {node.leaves} leaves" in lines


@pytest.mark.parametrize("name", ["age<65", "A&E", "$x$ \\frac", 'µm "q"', "年齢"])
def test_names_show_as_typed(name):
    names = [f"{name}{index}" for index in range(5)]
    model = model_of(mixed(names=names, classes=(name, f"_{name}")))
    svg = tree_picture(model, 0, 1, 0)
    texts = [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]
    assert {name, f"_{name}", tree_view(model, 0).nodes[0].question.text} <= set(texts)


@pytest.mark.parametrize("case", ODD)
def test_odd_tables_are_drawn(case):
    model = ODD[case]().model
    assert sizes(tree_picture(model, 0, 1, 1))[0] == model.forest.draws(0).sum()


def test_two_visitors_get_their_own_pictures_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    models = [model_of(mixed(names=[f"{who}{i}" for i in range(5)])) for who in ("ours", "theirs")]
    with ThreadPoolExecutor(2) as pool:
        ours, theirs = pool.map(lambda model: tree_picture(model, 0, 2), models)
    assert "ours" in ours and "theirs" not in ours
    assert "theirs" in theirs and "ours" not in theirs
    assert not list(tmp_path.iterdir())


def test_a_cancelled_picture_leaves_nothing_behind(tmp_path, monkeypatch):
    from matplotlib import pyplot

    def cancel(label, done):
        if label == "Drawing the picture" and done:
            raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    model, before = model_of(mixed()), pyplot.get_fignums()
    with pytest.raises(KeyboardInterrupt), listening(cancel):
        tree_picture(model, 0, 3)
    assert pyplot.get_fignums() == before and not list(tmp_path.iterdir())
    assert len(sizes(tree_picture(model, 0, 1))) == 3
