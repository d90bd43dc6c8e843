"""The boundary against scikit-learn's regression and its reading of the same forest."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from forestlab.analysis.boundary import MOST_DOTS, boundary, fresh_partner
from forestlab.analysis.importance import importance
from forestlab.analysis.plane import Axis, Followers
from forestlab.data import load_sample
from forestlab.errors import InputError
from forestlab.figures import plot
from forestlab.figures.probability_map import probability_map
from forestlab.forest.bridge import to_sklearn
from tests.trees.tree_tables import mixed, model_of, table_of


@pytest.fixture(scope="module")
def cancer():
    return model_of(load_sample("breast_cancer"), n_estimators=40)


def predicted(model, X, trees=None):
    forest, columns = to_sklearn(model.forest, trees)
    return forest.predict_proba(columns(X))


def trace_named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def test_the_other_features_follow_by_linear_regression(cancer):
    X, axes = cancer.table.X, [22, 27]
    regression = LinearRegression().fit(X[:, axes], X)

    def oracle(points):
        rows = regression.predict(points).clip(X.min(axis=0), X.max(axis=0))
        rows[:, axes] = points
        return predicted(cancer, rows)

    result = boundary(cancer, (22, 27))
    cells = result.to_frame().to_numpy()
    assert cells[:, 2:] == pytest.approx(oracle(cells[:, :2]))
    same = oracle(X[:, axes]).argmax(axis=1) == predicted(cancer, X).argmax(axis=1)
    assert result.agreeing() == same.sum() > 0.93 * len(X)
    assert f"{same.sum()} of 569 patients" in result.sentence
    strict = (oracle(X[:, axes])[:, 1] >= 0.9) == (predicted(cancer, X)[:, 1] >= 0.9)
    assert result.agreeing(0.9) == strict.sum()


def test_gaps_and_categories_follow_too():
    x = np.linspace(0.05, 10.05, 200)
    with_gaps, rare = np.where(np.arange(200) % 3, 2 * x, np.nan), np.where(x < 1, x, np.nan)
    table = table_of(np.column_stack([x, with_gaps, x > 5, rare]), x > 3, {2: ("low", "high")})
    rows = Followers(table, (Axis.of(table, 0),), np.arange(200))(np.array([[1.0], [9.0]]))
    np.testing.assert_allclose(rows, [[1, 2, 0, np.nan], [9, 18, 1, np.nan]], rtol=1e-5)


def test_around_a_patient_only_the_two_features_change():
    model = model_of(mixed(n_classes=3), ccp_alpha=0.01, voting="hard")
    result = boundary(model, (0, 2), "patient", 7, tree=4)
    for proba, trees in ((result.proba, None), (result.tree_proba, [4])):
        across, up = np.meshgrid(result.axes[0].centres(proba.shape[1]), np.arange(7))
        rows = np.tile(model.table.X[7], (across.size, 1))
        rows[:, 0], rows[:, 2] = across.ravel(), up.ravel()
        assert proba.reshape(-1, 3) == pytest.approx(predicted(model, rows, trees))


def test_a_refit_is_a_forest_of_the_two_features_and_shows_no_score(cancer):
    result = boundary(cancer, (22, 27), "refit")
    alone = model_of(table_of(cancer.table.X[:, [22, 27]], cancer.table.y), n_estimators=40)
    cells = result.to_frame().to_numpy()
    assert cells[:, 2:] == pytest.approx(predicted(alone, cells[:, :2]))
    assert result.agreeing() is None and not any(map(str.isdigit, result.sentence))


def test_it_opens_on_the_two_most_important_features(cancer):
    assert [axis.index for axis in boundary(cancer).axes] == importance(cancer).order[:2].tolist()


def test_a_near_copy_gets_another_partner(cancer):
    radius, perimeter, texture = 20, 22, 21
    partner = fresh_partner(cancer, (radius, perimeter))
    assert abs(np.corrcoef(cancer.table.X[:, [radius, partner]].T)[0, 1]) < 0.9
    assert fresh_partner(cancer, (radius, texture)) is None


@pytest.mark.parametrize("threshold", [0.5, 0.2])
def test_rings_mark_the_oob_mistakes_and_the_line_follows_the_threshold(cancer, threshold):
    figure, proba = plot(boundary(cancer, (22, 27)), threshold), cancer.forest.oob.proba[:, 1]
    called = proba > 0.5 if threshold == 0.5 else proba >= threshold
    wrong = cancer.table.X[called != cancer.table.y, 22]
    assert trace_named(figure, "OOB mistake").x.tolist() == wrong.tolist()
    assert figure.data[1].contours.start == threshold
    dots = trace_named(figure, "malignant")
    assert dots.y.tolist() == cancer.table.X[dots.customdata, 27].tolist()


def test_a_stepped_line_runs_along_the_edges_where_the_answer_changes():
    positive = np.array([[0.0, 0, 1], [0, 0, 1], [1, 1, 1]])
    proba, centres = np.dstack([1 - positive, positive]), np.arange(3.0)
    line = probability_map(mixed().schema, centres, centres, proba, smooth=False)[1]
    np.testing.assert_array_equal(line["x"], [-0.5, 1.5, np.nan, 1.5, 1.5, np.nan])
    np.testing.assert_array_equal(line["y"], [1.5, 1.5, np.nan, -0.5, 1.5, np.nan])


def test_without_patients_the_figure_holds_none_of_their_values():
    X = np.random.default_rng(0).normal(size=(80, 3))
    figure = plot(
        boundary(model_of(table_of(X, X[:, 0] > X[:, 1])), (0, 1), tree=0), patients=False
    )
    numbers = [*figure.layout.xaxis.range, *figure.layout.yaxis.range]
    for trace in figure.data:
        assert trace.customdata is None and trace.hovertext is None
        numbers += [*trace.x, *trace.y]
    assert not np.isclose(np.array(numbers, float)[:, None], X[:, :2].ravel(), 1e-7, 0).any()
    low, high = figure.layout.xaxis.range
    assert low < X[:, 0].min() and high > X[:, 0].max() and low == pytest.approx(round(low, 1))


def test_a_large_table_draws_a_sample_that_keeps_a_rare_class():
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    X[5:8, 0], X[8, 1] = np.nan, 1e12
    result = boundary(model_of(table_of(X, np.arange(20_000) < 3), n_estimators=2), (0, 1))
    assert len(result.dots.rows) == MOST_DOTS and result.dots.y.sum() == 3
    assert result.axes[1].high < 10
    assert result.notes == [
        "1,500 of 19,996 patients are drawn.",
        "Missing or off the map: 4 patients.",
    ]


@pytest.mark.parametrize(
    "options", [{"features": (0, 9)}, {"mode": "patient"}, {"mode": "median"}, {"tree": 12}]
)
def test_what_does_not_exist_is_refused(options):
    with pytest.raises(InputError):
        boundary(model_of(mixed()), **options)


def test_an_axis_spans_a_feature_with_only_two_known_values():
    X = np.full((20, 1), np.nan)
    X[:2, 0] = 1.5, 7.25
    axis = Axis.of(table_of(X, np.arange(20) % 2), 0)
    assert axis.low < 1.5 and axis.high > 7.25
