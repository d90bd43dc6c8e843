"""Where does the answer change, over two features?"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestlab import wording
from forestlab.analysis.importance import importance
from forestlab.analysis.model import Model
from forestlab.analysis.plane import MOST_LEVELS, Axis, Followers
from forestlab.analysis.sampling import some_rows
from forestlab.analysis.scoring import DEFAULT_THRESHOLD, decide
from forestlab.data.table import Schema, Table
from forestlab.display import Displayed
from forestlab.errors import InputError
from forestlab.forest.forest import Forest
from forestlab.progress import track

Mode = Literal["follow", "patient", "refit"]
Rows = Callable[[NDArray[np.float64]], NDArray[np.float32]]
Predict = Callable[[NDArray[np.float32]], NDArray[np.float64]]

MOST_DOTS = 1_500
_DOTS_OF_A_RARE_CLASS = 20
_FOREST_CELLS, _TREE_CELLS = 64, 160  # along a number axis
_BLOCK_VALUES = 4_000_000  # held at once, however wide the table
_WIDE = 1_000  # features, past which the grid is coarser
_MOST_REFIT_ROWS = 10_000
_MOST_REGRESSION_ROWS = 20_000
_ALIKE = 0.9  # the rank correlation past which the patients lie along one line
_MOST_PARTNERS = 50


@dataclass(frozen=True, eq=False)
class Dots:
    """The patients on the map."""

    rows: NDArray[np.intp]
    places: NDArray[np.float64]  # (dots, axes)
    y: NDArray[np.int64]
    oob: NDArray[np.float64]  # (dots, classes) from the full forest; NaN if never out of bag
    on_map: NDArray[np.float64] | None  # the map's probabilities there; None for a refit
    in_forest: NDArray[np.float64] | None  # the full forest's, from all the patient's features
    placeable: int  # rows that have a place on the map, drawn or not
    unplaced: int


@dataclass(frozen=True, eq=False)
class Boundary(Displayed):
    schema: Schema
    mode: Mode
    axes: tuple[Axis, ...]  # across and up; one alone if there is no second feature
    proba: NDArray[np.float64]  # (up, across, classes), at the centres of equal cells
    tree: int | None
    tree_proba: NDArray[np.float64] | None  # the same, on a finer grid
    dots: Dots
    row: int | None  # the patient whom the map surrounds
    row_place: NDArray[np.float64] | None
    noun: str

    def agreeing(self, threshold: float = DEFAULT_THRESHOLD) -> int | None:
        """At how many dots the map gives the answer that the full forest gives that patient."""
        on_map, in_forest, positive = (
            self.dots.on_map,
            self.dots.in_forest,
            self.schema.positive_index,
        )
        if on_map is None or in_forest is None:
            return None
        same = decide(on_map, positive, threshold) == decide(in_forest, positive, threshold)
        return int(same.sum())

    @property
    def sentence(self) -> str:
        return self.sentence_at(DEFAULT_THRESHOLD)

    def sentence_at(self, threshold: float) -> str:
        these = "these two features" if len(self.axes) == 2 else "this feature"
        if self.mode == "refit":
            sample = self.dots.placeable + self.dots.unplaced > _MOST_REFIT_ROWS
            return (
                f"A new forest grown on {these} alone"
                + (f", from {_MOST_REFIT_ROWS:,} of the rows" if sample else "")
                + ". It gets no score, since the same rows chose the features."
            )
        if len(self.axes) == len(self.schema.features):
            return f"The real forest, which has only {these}."
        if self.mode == "follow":
            text = "The real forest, with the other features following the axes."
        else:
            text = "The real forest, with the other features held at one patient's values."
        agreeing, drawn = self.agreeing(threshold) or 0, len(self.dots.rows)
        share = f" ({wording.percent(agreeing / drawn)})" if 0 < agreeing < drawn else ""
        agreement = f"{agreeing:,} of {wording.count(drawn, self.noun)}{share}"
        return f"{text} The map agrees with the full forest for {agreement}." if drawn else text

    @property
    def notes(self) -> list[str]:
        """Who and what the map leaves out."""
        dots, notes = self.dots, []
        if len(dots.rows) < dots.placeable:
            notes.append(f"{len(dots.rows):,} of {dots.placeable:,} {self.noun}s are drawn.")
        if dots.unplaced:
            notes.append(f"Missing or off the map: {wording.count(dots.unplaced, self.noun)}.")
        if any(axis.is_stepped for axis in self.axes):
            notes.append("Dots are scattered within their cell.")
        if any(len(axis.feature.levels or ()) > MOST_LEVELS for axis in self.axes):
            notes.append(f"An axis shows its {MOST_LEVELS} commonest levels.")
        return notes

    def to_frame(self) -> pd.DataFrame:
        """The forest's probabilities in each cell."""
        cells = self.proba.shape[1::-1]
        grids = [
            axis.level_names or axis.centres(n) for axis, n in zip(self.axes, cells, strict=False)
        ]
        columns = [np.ravel(part) for part in np.meshgrid(*grids)]
        columns += list(self.proba.reshape(-1, len(self.schema.classes)).T)
        names = [axis.feature.name for axis in self.axes]
        names += [f"p({name})" for name in self.schema.classes]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)


def leading_features(model: Model) -> tuple[int, ...]:
    """The two most important."""
    return tuple(model.run(importance).order[:2].tolist())


def fresh_partner(model: Model, features: tuple[int, ...]) -> int | None:
    """If the two features say nearly the same, the most important one that says something else."""
    table = model.table
    X = table.X[some_rows(table.n_rows, MOST_DOTS)]

    def repeats_the_first(other: int) -> bool:
        pair = [features[0], other]
        if any(table.schema.features[index].levels for index in pair):
            return other == features[0]
        return bool(abs(pd.DataFrame(X[:, pair]).corr("spearman").to_numpy()[0, 1]) > _ALIKE)

    if len(features) < 2 or not repeats_the_first(features[1]):
        return None
    leaders = model.run(importance).order[:_MOST_PARTNERS].tolist()
    return next((other for other in leaders if not repeats_the_first(other)), None)


def boundary(
    model: Model,
    features: tuple[int, ...] | None = None,
    mode: Mode = "follow",
    row: int | None = None,
    tree: int | None = None,
) -> Boundary:
    """The forest's probabilities over one or two `features`, by default the most important.

    The other features "follow" these by regression, stay at the values of `row` ("patient"), or
    are left out of a "refit". `tree` adds the same map for one tree of that forest.
    """
    table = model.table
    features = tuple(dict.fromkeys(features or leading_features(model)))
    _check(model, features, mode, row, tree)
    axes = tuple(Axis.of(table, index) for index in features)
    places = np.column_stack([axis.places(table.X[:, axis.index]) for axis in axes])
    placeable = np.flatnonzero(~np.isnan(places).any(axis=1))
    forest = _refit(model, features) if mode == "refit" else model.forest
    rows_at = _rows_at(table, axes, mode, row, placeable)
    coarser = 2 if forest.trees.n_features > _WIDE else 1

    def over_grid(predict: Predict, cells: int) -> NDArray[np.float64]:
        mesh = np.meshgrid(*(axis.grid(cells // coarser) for axis in axes))
        points = np.column_stack([part.ravel() for part in mesh])
        proba = _predicted(predict, rows_at, points, forest.trees.n_features)
        return proba.reshape(-1, mesh[0].shape[-1], proba.shape[1])

    rows = placeable[_spread_over_classes(table.y[placeable], MOST_DOTS)]
    on_map = in_forest = None
    if mode != "refit" and len(rows):
        points = table.X[rows][:, features]
        on_map = _predicted(forest.predict_proba, rows_at, points, forest.trees.n_features)
        in_forest = forest.predict_proba(table.X[rows])
    oob, unplaced = model.forest.oob.proba[rows], table.n_rows - len(placeable)
    is_around = mode == "patient"
    return Boundary(
        schema=model.schema,
        mode=mode,
        axes=axes,
        proba=over_grid(forest.predict_proba, _FOREST_CELLS if len(axes) == 2 else _TREE_CELLS),
        tree=tree,
        tree_proba=None if tree is None else over_grid(_one_tree(forest, tree), _TREE_CELLS),
        dots=Dots(
            rows, places[rows], table.y[rows], oob, on_map, in_forest, len(placeable), unplaced
        ),
        row=row if is_around else None,
        row_place=places[row].copy() if is_around else None,
        noun=wording.row_noun(table.n_rows, table.n_patients),
    )


def _check(
    model: Model, features: tuple[int, ...], mode: Mode, row: int | None, tree: int | None
) -> None:
    if len(features) > 2 or not all(0 <= f < len(model.schema.features) for f in features):
        raise InputError("A boundary takes one or two features, by position from 0.")
    if mode not in ("follow", "patient", "refit"):
        raise InputError(f'The mode must be "follow", "patient" or "refit", not {mode!r}.')
    if mode == "patient" and (row is None or not 0 <= row < model.table.n_rows):
        raise InputError("Choose the patient around whom to draw the map.")
    if tree is not None and not 0 <= tree < model.settings.n_estimators:
        raise InputError(f"The forest has {model.settings.n_estimators:,} trees, counted from 0.")


def _refit(model: Model, features: tuple[int, ...]) -> Forest:
    rows = _spread_over_classes(model.table.y, _MOST_REFIT_ROWS)
    return Forest.grow(model.training(rows, np.array(features)), model.settings)


def _rows_at(
    table: Table, axes: tuple[Axis, ...], mode: Mode, row: int | None, placeable: NDArray[np.intp]
) -> Rows:
    """From coded values on the axes to the rows that the forest is asked about."""
    if mode == "refit":
        return lambda points: points.astype(np.float32)
    if mode == "follow":
        others: Rows = Followers(
            table, axes, placeable[some_rows(len(placeable), _MOST_REGRESSION_ROWS)]
        )
    else:
        patient = table.X[row].astype(np.float32)
        others = lambda points: np.tile(patient, (len(points), 1))  # noqa: E731

    def rows_at(points: NDArray[np.float64]) -> NDArray[np.float32]:
        X = others(points)
        X[:, [axis.index for axis in axes]] = points
        return X

    return rows_at


def _one_tree(forest: Forest, index: int) -> Predict:
    votes = forest.tree(index).votes
    return lambda X: votes[forest.leaves(X, index)[:, 0]]


def _predicted(
    predict: Predict, rows_at: Rows, points: NDArray[np.float64], n_features: int
) -> NDArray[np.float64]:
    blocks = np.array_split(points, 1 + len(points) * n_features // _BLOCK_VALUES)
    return np.concatenate(
        [predict(rows_at(block)) for block in track(blocks, "Mapping the plane", len(blocks))]
    )


def _spread_over_classes(y: NDArray[np.int64], most: int) -> NDArray[np.intp]:
    """At most `most` positions, at random but for a few of each class, so that none vanishes."""
    if len(y) <= most:
        return np.arange(len(y))
    shuffled = np.random.default_rng(0).permutation(len(y))
    is_late = pd.Series(y[shuffled]).groupby(y[shuffled]).cumcount() >= _DOTS_OF_A_RARE_CLASS
    return np.sort(shuffled[np.argsort(is_late.to_numpy(), kind="stable")[:most]])
