import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from forestlab import ForestClassifier, InputError
from tests.forest import oracles


@pytest.fixture
def clinic():
    X, y, groups, _ = oracles.mixed_table()
    frame = pd.DataFrame(X[:, :3], columns=["age", "iop", "cct"])
    frame["site"] = pd.Series(X[:, 3]).map("site {:.0f}".format, na_action="ignore")
    frame["doctor"] = pd.Categorical(X[:, 4])
    frame["smoker"] = pd.array(np.where(X[:, 0] > 1, None, X[:, 1] > 0), "boolean")
    return frame, np.array(["mild", "none", "severe"])[y], [f"P{number}" for number in groups]


@parametrize_with_checks([ForestClassifier(n_estimators=10)])
@pytest.mark.filterwarnings("ignore:Class .* has one patient")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits])
def test_as_accurate_as_scikit_learn(load):
    X, y = load(return_X_y=True)
    theirs = RandomForestClassifier(200, oob_score=True, random_state=0).fit(X, y)
    assert ForestClassifier(200).fit(X, y).oob_score_ > theirs.oob_score_ - 0.01


@pytest.mark.parametrize("voting", ["soft", "hard"])
@pytest.mark.parametrize("alpha", [0, 0.02, 1])
@pytest.mark.parametrize("columns", [3, 6])
def test_to_sklearn_predicts_the_same(clinic, voting, alpha, columns):
    X, y, groups = clinic
    X = X.iloc[:, :columns]
    forest = ForestClassifier(20, voting=voting, ccp_alpha=alpha).fit(X[:60], y[:60], groups[:60])
    theirs = pickle.loads(pickle.dumps(forest.to_sklearn()))
    assert isinstance(theirs, RandomForestClassifier if columns == 3 else Pipeline)
    np.testing.assert_allclose(theirs.predict_proba(X), forest.predict_proba(X), atol=1e-15)
    assert theirs.predict(X).tolist() == forest.predict(X).tolist()


def test_levels_match_by_name_and_an_unseen_one_is_missing(clinic):
    X, y, _ = clinic
    forest = ForestClassifier(30).fit(X, y)
    reordered = X.assign(site=pd.Categorical(X["site"], sorted(X["site"].dropna().unique())[::-1]))
    assert np.array_equal(forest.predict_proba(reordered), forest.predict_proba(X))
    unseen, missing = (forest.predict_proba(X.assign(site=site)) for site in ("elsewhere", None))
    assert np.array_equal(unseen, missing)
    assert not np.array_equal(unseen, forest.predict_proba(X))


def test_a_view_is_a_fresh_fit_and_leaves_its_parent_alone(clinic):
    forest = ForestClassifier(10).fit(*clinic)
    before = forest.oob_decision_function_.copy()
    viewed = pickle.loads(pickle.dumps(forest)).view(n_estimators=25, ccp_alpha=0.01)
    fresh = clone(viewed).fit(*clinic)
    forest.view(n_estimators=40)
    assert (fresh.n_estimators, fresh.ccp_alpha) == (25, 0.01)
    np.testing.assert_array_equal(viewed.oob_decision_function_, fresh.oob_decision_function_)
    np.testing.assert_array_equal(viewed.permutation_importances_, fresh.permutation_importances_)
    np.testing.assert_array_equal(forest.oob_decision_function_, before)
    assert len(forest.estimators_samples_) == 10


def test_changing_the_array_after_fitting_changes_nothing():
    X, y, _, _ = oracles.mixed_table()
    expected = ForestClassifier(20).fit(X, y).oob_decision_function_
    forest = ForestClassifier(5).fit(X, y)
    X[:] = 0
    np.testing.assert_array_equal(forest.view(n_estimators=20).oob_decision_function_, expected)


def test_grid_search_over_a_pipeline(clinic):
    X, y, groups = clinic
    pipeline = make_pipeline(StandardScaler(), ForestClassifier(30))
    search = GridSearchCV(pipeline, {"forestclassifier__ccp_alpha": [1, 0]}, cv=GroupKFold(3))
    search.fit(X.iloc[:, :3], y, groups=groups, forestclassifier__groups=groups)
    assert search.best_params_ == {"forestclassifier__ccp_alpha": 0}


def test_a_class_of_one_patient_is_learned_but_not_scored():
    X, y = np.arange(12.0)[:, None], ["a"] * 5 + ["b"] * 5 + ["rare"] * 2
    with pytest.warns(UserWarning, match="rare has one patient.*cannot be scored"):
        forest = ForestClassifier(100).fit(X, y, groups=[*range(11), 10])
    assert np.isnan(forest.oob_decision_function_).any(axis=1).tolist() == [False] * 10 + [True] * 2
    assert forest.predict([[11]]) == ["rare"]


def test_rows_without_a_patient_id_are_separate_patients():
    X, y = np.arange(8.0)[:, None], [0, 1] * 4
    unnamed = ForestClassifier(20).fit(X, y, groups=[None] * 8)
    plain = ForestClassifier(20).fit(X, y)
    np.testing.assert_array_equal(unnamed.oob_decision_function_, plain.oob_decision_function_)


@pytest.mark.parametrize(
    ("max_features", "count"), [("sqrt", 5), ("log2", 4), (None, 30), (0.2, 6), (1.0, 30), (1, 1)]
)
def test_max_features(max_features, count):
    X, y = load_breast_cancer(return_X_y=True)
    named, counted = (ForestClassifier(5, max_features=m).fit(X, y) for m in (max_features, count))
    assert np.array_equal(named.feature_importances_, counted.feature_importances_)


@pytest.mark.parametrize(
    "bad",
    [
        {"n_estimators": 0},
        {"n_estimators": 2.5},
        {"max_features": 1.5},
        {"max_features": "half"},
        {"ccp_alpha": -1},
        {"ccp_alpha": float("nan")},
        {"voting": "loud"},
        {"min_samples_leaf": 0},
        {"max_depth": 0},
        {"random_state": -1},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        ForestClassifier(**bad).fit([[0], [1]], [0, 1])
