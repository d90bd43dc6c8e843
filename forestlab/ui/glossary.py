"""One line for each technical term, to pass as a widget's `help`."""

GLOSSARY = {
    "trees": "How many trees vote. More trees steady the answer and never overfit.",
    "max features": "How many randomly drawn features each question may choose from. "
    "Fewer make the trees less alike.",
    "pruning alpha": "The price of a leaf: branches that gain less than this are cut off. "
    "At 0 the trees are fully grown.",
    "oob": "Out-of-bag: each patient is scored only by the trees that never saw them.",
    "oob error": "The share of wrong answers when each patient is scored only by the trees that "
    "never saw them (out-of-bag).",
    "vote": "Average the trees' probabilities, or give each tree one vote for its likeliest class.",
    "leaf size": "The fewest rows that a tree may leave at the end of a branch.",
    "depth": "The most questions that a tree may ask in a row.",
    "class balance": "Give every class the same weight, however rare. Probabilities then no "
    "longer reflect how common each class is.",
    "seed": "Fixes the random draws: the same seed gives the same forest.",
    "presenting": "Larger type, fewer controls, and neutral numbers in place of patient ids.",
    "bag": "The patients drawn at random, some more than once, to grow one tree.",
    "leaf": "The end of a branch, where a tree gives its answer.",
    "gini": "How mixed a group's outcomes are: 0 when all are the same.",
    "gini importance": "How much a feature's questions sorted the outcomes while the trees grew; "
    "the top feature is 100.",
    "permutation importance": "How much worse the out-of-bag answers get when a feature's values "
    "are shuffled.",
    "partial dependence": "The forest's average answer as one feature changes and the rest stay.",
    "positive class": "The outcome that you want to detect, usually the disease.",
    "threshold": "The probability from which a patient is called positive.",
    "auc": "The chance that a positive patient scores higher than a negative one: "
    "0.5 is a coin toss, 1 is perfect.",
    "accuracy": "The share of patients given the right answer.",
    "sensitivity": "Of the patients who are positive, the share called positive.",
    "specificity": "Of the patients who are negative, the share called negative.",
    "ppv": "Of the patients called positive, the share who are.",
    "npv": "Of the patients called negative, the share who are.",
    "brier": "The mean squared gap between probability and outcome: lower is better.",
    "calibration": "Whether, of the patients given 70%, about 70% are positive.",
    "prevalence": "The share of patients who are positive.",
    "interval": "The range in which the figure for new patients is expected to lie, 95 times "
    "in 100.",
    "cross-validation": "Each part of the patients in turn is scored by a model fitted to "
    "the rest.",
    "p-value": "How often shuffled outcomes do at least as well as the real ones.",
    "shap": "Each feature's share of the gap between this patient's probability and the average.",
    "proximity": "How often two patients reach the same leaf, in the trees that saw neither.",
}
