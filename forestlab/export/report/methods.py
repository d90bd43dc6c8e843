"""A methods paragraph for a paper. Each sentence is true of this study and of what was run."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from forestlab import wording
from forestlab.analysis.chance import Chance
from forestlab.analysis.comparison import Comparison
from forestlab.analysis.crossval import Design
from forestlab.analysis.external import External
from forestlab.analysis.leave_one_out import LeaveOneOut
from forestlab.analysis.overview import feature_kinds
from forestlab.analysis.pairs import mean_gain
from forestlab.analysis.scoring import DEFAULT_THRESHOLD
from forestlab.analysis.tuned import Tuned
from forestlab.analysis.tuning import known_tuning
from forestlab.data import BY_HAND, Table
from forestlab.data.messages import quoted, quoted_list
from forestlab.export.checks import Check, further_checks
from forestlab.export.versions import own_version
from forestlab.forest.settings import Settings
from forestlab.study import Study

TRIPOD = (
    "This paragraph covers the model alone. For the rest (the source of the data, eligibility, "
    "how the outcome was defined, sample size and fairness), follow the TRIPOD+AI checklist: "
    "Collins and others, BMJ 2024;385:e078378."
)
_MOST_NAMED = 40


def methods_paragraph(study: Study, external: External | None = None) -> str:
    parts = [_patients(study.table), _columns(study.table), _forest(study), _assessment(study)]
    parts += [map(_check, further_checks(study).values()), _external(external)]
    return " ".join(sentence for part in parts for sentence in part)


def left_out(table: Table) -> dict[str, list[str]]:
    """The columns that are not features, by reason."""
    columns = defaultdict(list)
    for name, reason in table.ignored.items():
        columns[reason].append(name)
    return dict(columns)


def _patients(table: Table) -> Iterator[str]:
    schema = table.schema
    counts = zip(schema.classes, table.class_counts, strict=True)
    classes = wording.listing([f"{n:,} {quoted(name)}" for name, n in counts], _MOST_NAMED)
    split = "" if schema.cutoff is None else f", split at {schema.cutoff:.15g},"
    yield (
        f"We predicted {quoted(schema.label)}{split} in "
        f"{wording.cohort(table.n_rows, table.n_patients)} ({classes})"
        + (f", with {quoted(schema.positive)} as positive." if len(schema.classes) == 2 else ".")
    )
    if table.unlabelled_rows:
        yield f"We excluded {wording.count(table.unlabelled_rows, 'row')} with no outcome."
    if schema.patient is None:
        yield "Each row was taken to be a different patient."


def _columns(table: Table) -> Iterator[str]:
    schema = table.schema
    yield f"The model used {feature_kinds(schema)} feature{'s' * (len(schema.features) > 1)}."
    if by_hand := left_out(table).get(BY_HAND):
        yield f"We left out by hand {quoted_list(by_hand, _MOST_NAMED)}."
    else:
        yield "No column was left out by hand."
    if missing := np.isnan(table.X).mean():
        yield (
            f"Missing values ({wording.percent(missing)} of the cells) were not imputed: each "
            "split learned which way to send them."
        )
    if schema.level_counts.any():
        yield "Each tree ordered a category's levels by outcome, from its own sample alone."


def _forest(study: Study) -> Iterator[str]:
    settings, table = study.settings, study.table
    yield (
        f"We grew a random forest (Breiman, 2001) of {wording.count(settings.n_estimators, 'tree')}"
        f" with Forest Lab {own_version()} and seed {settings.random_state}, choosing each split by"
        f" Gini impurity among {wording.count(study.features_per_split, 'feature')}"
        " drawn at random."
    )
    whole = ", each with all their rows," if table.n_patients < table.n_rows else ""
    total = "the same total" if settings.balance_classes else "its total in the whole table"
    yield (
        f"Each tree was given a bootstrap sample of patients{whole} drawn within each class and "
        f"weighted so that every class had {total}."
    )
    limits = []
    if settings.min_samples_leaf > 1:
        limits.append(f"had at least {settings.min_samples_leaf:,} rows in a leaf")
    if settings.max_depth:
        limits.append(f"were grown to a depth of at most {settings.max_depth:,}")
    if settings.ccp_alpha:
        limits.append(f"were pruned by cost-complexity (alpha {settings.ccp_alpha:.15g})")
    vote = (
        "each cast one vote" if settings.voting == "hard" else "their probabilities were averaged"
    )
    yield f"Trees {wording.listing(limits or ['were not pruned'])}, and {vote}."


def _assessment(study: Study) -> Iterator[str]:
    table, oob = study.table, study.oob()
    if not oob.scored_rows:
        yield "No patient was ever out of bag, so performance could not be estimated."
        return
    yield (
        "Performance was estimated out of bag: each row was scored only by the trees whose sample "
        "held no row of that patient."
    )
    if oob.unscored_rows:
        yield f"We could not score {wording.count(oob.unscored_rows, 'row')}, never out of bag."
    if study.run(mean_gain):
        yield "For the AUC, each pair of rows was compared on the trees that saw neither patient."
    yield from _tuning(study)
    if study.threshold != DEFAULT_THRESHOLD:
        yield (
            f"A probability of {study.threshold:.15g} or more was called positive; this threshold "
            "was chosen on these patients, so the figures that depend on it are optimistic."
        )
    else:
        yield "Each row was assigned its likeliest class."
    unit = ", counted in patients and" if table.n_patients < table.n_rows else ","
    yield (
        "The 95% intervals are score intervals (Wilson's for proportions; for AUC, on Hanley and "
        f"McNeil's variance){unit} widened for the forest's instability."
    )
    yield "Features were ranked by out-of-bag permutation importance."


def _check(result: Check) -> str:
    match result:
        case Comparison():
            return (
                "We compared the forest with bagging, logistic regression, a support vector "
                f"machine and one pruned tree by {_design(result.design)}."
            )
        case Tuned():
            return (
                "We repeated a search over the features per split and alpha inside each fold of "
                f"{_design(result.design)}."
            )
        case LeaveOneOut():
            return "We also estimated accuracy by leaving out one patient at a time."
        case Chance():
            sampled = result.sampled_patients
            patients = f"a random sample of {sampled:,} patients" if sampled else "the patients"
            return (
                f"We compared the out-of-bag AUC with that of {len(result.shuffled):,} forests of "
                f"{wording.count(result.n_trees, 'tree')} grown after shuffling the outcome among "
                f"{patients}."
            )


def _design(design: Design) -> str:
    details = [f"{design.repeats} repeats"] * (design.repeats > 1)
    if design.is_sample:
        details.append(f"a sample of {wording.count(design.patients, 'patient')}")
    if design.fewer_trees:
        details.append(f"{design.fewer_trees:,} trees")
    text = f"stratified {design.folds}-fold cross-validation by patient"
    return f"{text} ({', '.join(details)})" if details else text


def _external(result: External | None) -> Iterator[str]:
    if result:
        cohort = result.performance.scores.cohort
        yield f"The forest, unchanged, was then tested on an external table of {cohort}."


def _tuning(study: Study) -> Iterator[str]:
    searched = known_tuning(study.model)
    settings, n_features = study.settings, len(study.schema.features)
    default = Settings(random_state=settings.random_state).growth(n_features)
    is_default = settings.growth(n_features) == default and not settings.ccp_alpha
    is_default &= settings.voting == default.voting
    if searched and searched.suggests(study.model):
        yield (
            "The number of features per split and alpha came from a grid search on the "
            "out-of-bag error of these same patients, which makes that error a little optimistic."
        )
    elif not is_default:
        yield (
            "These settings are not the defaults, and the out-of-bag figures do not allow for any "
            "tuning on these patients."
        )
