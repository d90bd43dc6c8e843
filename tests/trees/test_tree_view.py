"""The tree in words and counts, against scikit-learn's reading of the same tree."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from forestlab.analysis.folds import patient_folds
from forestlab.analysis.model import Model
from forestlab.analysis.node_rows import node_rows
from forestlab.analysis.single_tree import single_tree
from forestlab.analysis.tree_rules import tree_rules
from forestlab.analysis.tree_view import tree_view, typical_tree
from forestlab.errors import InputError
from forestlab.figures import plot
from forestlab.forest.bridge import to_sklearn
from tests.trees.tree_tables import mixed, model_of, table_of

EVERYTHING = {"tips": 10_000, "levels": 10_000}
cases = given(st.integers(0, 999), st.sampled_from([2, 3]), st.sampled_from([0.0, 0.01, 0.03]))
quick = settings(max_examples=15, derandomize=True, deadline=None)


def reaches(model, index, X=None):
    """By node id, whether each row passes through it, according to scikit-learn."""
    forest, columns = to_sklearn(model.forest, [index])
    passes = forest.estimators_[0].decision_path(columns(model.table.X if X is None else X))
    ids = np.flatnonzero(model.forest.tree(index).is_kept)
    return dict(zip(ids.tolist(), passes.toarray().T.astype(bool), strict=True))


def holds(text, frame):
    """Read one written condition, as a person would, against each row."""
    name = re.search(r"x\d", text)[0]
    column, rest = frame[name], text.removesuffix(" (or missing)")
    before, after = (part.strip() for part in rest.split(name))
    if after in ("is missing", "is recorded"):
        is_true = column.isna() == (after == "is missing")
    elif after in ("is 0", "is 1"):
        is_true = column == int(after[-1])
    elif after.startswith("is "):
        listed = re.split(", | or ", after.removeprefix("is ").removeprefix("not "))
        is_true = column.notna() & (column.isin(listed) != after.startswith("is not "))
    else:
        limit = float(after[2:].replace(",", ""))
        is_true = column <= limit if after[0] == "≤" else column > limit
        if before:
            is_true &= column > float(before[:-2].replace(",", ""))
    return (is_true | (column.isna() & (rest != text))).to_numpy()


@quick
@cases
def test_nodes_count_the_bag_and_the_rest_apart(seed, n_classes, alpha):
    model = model_of(mixed(seed, n_classes=n_classes), ccp_alpha=alpha)
    y, draws, passing = model.table.y, model.forest.draws(3), reaches(model, 3)
    kept = [node for node in tree_view(model, 3, **EVERYTHING).nodes if node.is_kept]
    assert {node.id for node in kept} == set(passing)
    for node in kept:
        here = passing[node.id]
        assert node.in_bag.tolist() == np.bincount(y, here * draws, n_classes).tolist()
        assert node.out_of_bag.tolist() == np.bincount(y, here & (draws == 0), n_classes).tolist()
        assert sorted(node_rows(model, 3, node.id).rows) == np.flatnonzero(here).tolist()


@quick
@cases
def test_each_written_question_sends_every_row_the_way_the_tree_does(seed, n_classes, alpha):
    model = model_of(mixed(seed, n_classes=n_classes), ccp_alpha=alpha)
    frame, passing = model.table.frame(), reaches(model, 0)
    nodes = {node.id: node for node in tree_view(model, 0, **EVERYTHING).nodes}
    for node in nodes.values():
        if node.is_kept and node.is_yes:
            question = nodes[node.parent].question
            text = question.text[:-1] + " (or missing)" * ("missing" in question.branch(True))
            assert (passing[node.parent] & holds(text, frame)).tolist() == passing[node.id].tolist()
            assert text != "x3 is no"


@quick
@cases
def test_each_written_rule_picks_exactly_its_leafs_rows(seed, n_classes, alpha):
    model = model_of(mixed(seed, n_classes=n_classes), ccp_alpha=alpha)
    frame, passing, rules = model.table.frame(), reaches(model, 1), tree_rules(model, 1)
    assert len(rules.leaves) == model.forest.leaf_counts[1]
    for leaf, rule in zip(rules.leaves, rules.to_frame()["if"], strict=True):
        parts = [holds(part, frame) for part in rule.split(" AND ") if part != "always"]
        assert np.all([passing[0], *parts], axis=0).tolist() == passing[leaf].tolist(), rule


@quick
@cases
def test_a_path_is_the_decision_path_and_is_drawn_to_its_end(seed, n_classes, alpha):
    model = model_of(mixed(seed, n_classes=n_classes), ccp_alpha=alpha)
    typed = (48.123456, np.nan, 6.0, np.nan, 1.0)
    passing = reaches(model, 2, np.vstack([model.table.X[:8], typed]))
    for position, patient in enumerate([*range(8), typed]):
        view = tree_view(model, 2, patient, tips=2, levels=1)
        assert list(view.path.nodes) == [node for node, rows in passing.items() if rows[position]]
        on_path = [node for node in view.nodes if node.id in view.path.nodes]
        assert [node.is_yes for node in on_path[1:]] == [s.answer == "yes" for s in view.path.steps]


def test_a_limit_is_short_unless_a_value_lies_too_close():
    model = model_of(table_of([[16.7112], [16.9228]], [0, 1]))
    assert tree_view(model, None).nodes[0].question.text == "x0 ≤ 16.8?"
    (step,) = tree_view(model, None, (16.81,)).path.steps
    assert (step.question, step.value, step.answer) == ("x0 ≤ 16.82?", "16.81", "yes")


@pytest.mark.parametrize("seed", range(4))
def test_a_column_of_zeros_and_ones_is_asked_whether_it_is_one(seed):
    model = model_of(mixed(seed, levels={2: tuple("abcdefg")}), max_features=5)
    frame, passing, rules = model.table.frame(), reaches(model, 0), tree_rules(model, 0)
    nodes = {node.id: node for node in tree_view(model, 0, **EVERYTHING).nodes}
    asked = [(node, nodes[node.parent].question) for node in nodes.values() if node.is_yes]
    assert {question.text for _, question in asked} & {"x3 is 1?", "x3 ≤ 0.5?"} == {"x3 is 1?"}
    for node, question in asked:
        text = question.text[:-1] + " (or missing)" * ("missing" in question.branch(True))
        assert (passing[node.parent] & holds(text, frame)).tolist() == passing[node.id].tolist()
    for leaf, rule in zip(rules.leaves, rules.to_frame()["if"], strict=True):
        parts = [holds(part, frame) for part in rule.split(" AND ")]
        assert np.all(parts, axis=0).tolist() == passing[leaf].tolist(), rule


def test_a_typed_value_between_zero_and_one_is_asked_as_a_number():
    model = model_of(table_of([[0], [1]], [0, 1], classes=("0", "1")))
    paths = [tree_view(model, None, (value,)).path for value in (0.0, 1.0, 0.7)]
    assert [(path.steps[0].question, path.steps[0].answer, path.answer) for path in paths] == [
        ("x0 is 1?", "no", "outcome = 0"),
        ("x0 is 1?", "yes", "outcome = 1"),
        ("x0 > 0.5?", "yes", "outcome = 1"),
    ]


def test_pruned_nodes_stay_as_ghosts():
    full = model_of(mixed())
    grown = tree_view(full, 0, **EVERYTHING)
    pruned = tree_view(full.with_settings(ccp_alpha=0.02), 0, **EVERYTHING)
    assert [node.id for node in pruned.nodes] == [node.id for node in grown.nodes]
    assert 1 < pruned.leaves < pruned.grown_leaves == grown.leaves
    assert sum(node.is_kept for node in pruned.nodes) == 2 * pruned.leaves - 1
    ghost = next(node for node in pruned.nodes if not node.is_kept)
    reopened = tree_view(full.with_settings(ccp_alpha=0.02), 0, top=ghost.id)
    assert reopened.nodes[0].id == ghost.parent


def test_a_tree_of_thousands_of_nodes_is_drawn_in_part():
    random = np.random.default_rng(0)
    table = table_of(random.normal(size=(8000, 3)), random.integers(0, 2, 8000))
    view = tree_view(model_of(table, n_estimators=1), 0)
    assert view.leaves > 1000 and len(view.nodes) == 21
    assert sum(node.leaves for node in view.nodes if not node.is_open) == view.leaves


def test_the_typical_tree_agrees_most_with_the_forest():
    model = model_of(mixed(n_classes=3), n_estimators=30, ccp_alpha=0.01)
    forest, columns = to_sklearn(model.forest)
    X = columns(model.table.X)
    agreement = [(tree.predict(X) == forest.predict(X)).mean() for tree in forest.estimators_]
    assert typical_tree(model) == np.argmax(agreement)


def test_the_single_tree_and_its_error_are_scikit_learns():
    random = np.random.default_rng(1)
    X = random.normal(size=(300, 4))
    y = (X[:, 0] + X[:, 1] ** 2 + random.normal(size=300) > 1).astype(int)
    model = model_of(table_of(X, y, groups=np.arange(300) // 2), max_depth=2)
    oracle = DecisionTreeClassifier(max_depth=2).fit(X, y).tree_
    nodes = tree_view(model, None).nodes
    assert [node.in_bag.sum() for node in nodes] == oracle.n_node_samples.tolist()
    assert [node.gini for node in nodes] == pytest.approx(oracle.impurity)
    sides = [oracle.children_left[0], oracle.children_right[0]]
    after = np.average(oracle.impurity[sides], weights=oracle.n_node_samples[sides])
    assert nodes[0].gini_decrease == pytest.approx(oracle.impurity[0] - after)

    wrong = 0
    for train, test in patient_folds(y, model.table.groups):
        weights = dict(enumerate(np.bincount(y) / np.bincount(y[train])))
        tree = DecisionTreeClassifier(max_depth=2, class_weight=weights).fit(X[train], y[train])
        wrong += (tree.predict(X[test]) != y[test]).sum()
    assert single_tree(model).tree_wrong == wrong


def test_twin_rows_do_not_flatter_the_cross_validated_errors():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 5)).repeat(2, axis=0), random.integers(0, 2, 200).repeat(2)
    result = single_tree(model_of(table_of(X, y, groups=np.arange(400) // 2)))
    assert result.to_frame()["cross-validated error"].between(0.38, 0.62).all()


def test_a_study_without_rows_still_shows_its_trees():
    model = model_of(mixed())
    bare = Model.restored(model.schema, None, model.settings, model.forest.trees)
    patient = tuple(model.table.X[0])
    assert tree_view(bare, 4, patient).path.nodes == tree_view(model, 4, 0).path.nodes
    with pytest.raises(InputError, match="without its rows"):
        tree_view(bare, 4, 0)


@pytest.mark.parametrize("options", [{"index": 12}, {"index": -1}, {"patient": 160}, {"top": 9999}])
def test_what_does_not_exist_is_refused(options):
    with pytest.raises(InputError):
        tree_view(model_of(mixed()), **options)


def test_users_text_stays_text_in_the_diagram():
    names = [f"<a href='x'>{index}</a>$" for index in range(5)]
    table = mixed(
        names=names, classes=("<i>", "$x$"), levels={2: tuple("<$>&def"), 3: ("<i>", "$")}
    )
    drawn = str(plot(tree_view(model_of(table), 0, 0)).to_dict())
    assert "&lt;a href" in drawn
    assert not re.search(r"<a |<i>|\$", drawn)
