"""The Learn page's steps: what each says, and where its figure comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import pandas as pd
import streamlit as st

import forestlab.figures.lessons  # noqa: F401
from forestlab.analysis.lessons.growth import growth_lesson
from forestlab.analysis.lessons.pruning import pruning_lesson
from forestlab.analysis.lessons.question import question_lesson
from forestlab.analysis.lessons.resampling import bagging_lesson, instability_lesson
from forestlab.analysis.lessons.tally import tally_lesson
from forestlab.analysis.lessons.two_eyes import two_eyes_lesson
from forestlab.analysis.lessons.variance import variance_lesson
from forestlab.study import Study
from forestlab.ui.style import asset


class Lesson(Protocol):
    @property
    def caption(self) -> str: ...

    def to_frame(self) -> pd.DataFrame: ...


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    text: str  # Markdown
    lesson: Callable[[Study], Lesson]


def allow_arrow_keys(step: Step) -> None:
    """Call it after drawing the step's figure."""
    keys = st.components.v2.component("lesson_keys", js=asset("scrub.js"), isolate_styles=False)
    keys(key=f"lesson-keys-{step.name}")


STEPS = (
    Step(
        "Question",
        "It starts with one yes/no question",
        "A good question sorts patients into two groups that are less mixed than before. "
        "**Gini impurity** measures the mix: 0 when all in a group have the same outcome, 0.5 for "
        "half and half. Drag the slider to find the threshold that removes the most.",
        lambda study: study.run(question_lesson),
    ),
    Step(
        "Tree",
        "A tree keeps asking",
        "Each group gets its own best question, and so on, until no group is mixed. The final "
        "groups are the **leaves**. A question looks at one feature, so it can only cut straight "
        "across or straight down: watch the diagonal become a staircase.",
        lambda _: growth_lesson(),
    ),
    Step(
        "Pruning",
        "A tree can learn too much",
        "Left alone, a tree memorises its patients, flukes and all: that is **overfitting**. "
        "**Pruning** cuts off the branches that help least, and **alpha** says how hard to cut. "
        "Drag until the tree does best on new patients.",
        lambda _: pruning_lesson(),
    ),
    Step(
        "Luck",
        "One tree is easily swayed",
        "Draw patients at random from the same study, putting each back, so that some come twice "
        "and some never. Grow a tree on them, then draw again. The disease has not changed, but "
        "the tree has.",
        lambda _: instability_lesson(),
    ),
    Step(
        "Bagging",
        "So ask many trees",
        "Give each tree its own draw, called its **bag**, and pool their answers: the flukes "
        "cancel out. That is **bagging**. You can average how sure the trees are, or give each one "
        "vote (**winner takes all**). Add trees and watch the border settle.",
        lambda _: bagging_lesson(),
    ),
    Step(
        "Forest",
        "Second opinions should be independent",
        "Trees that think alike make the same mistakes, and more of them cannot fix that. So a "
        "**random forest** lets each question choose from only a few features, picked at random. "
        "Its answer wobbles less from study to study, but with too few it misses the pattern.",
        lambda _: variance_lesson(),
    ),
    Step(
        "Out-of-bag",
        "Every forest comes with a free test",
        "Each tree misses about a third of the patients. Scoring a patient with only those trees "
        "gives the **out-of-bag (OOB) error**, a fair test. But both eyes must leave the bag "
        "together: a tree that has seen one eye recognises the other, and looks better than it is.",
        lambda _: two_eyes_lesson(),
    ),
    Step(
        "Importance",
        "Which features did the work?",
        "Each question credits its feature with the impurity that it removed. Add that up over "
        "all the trees and call the largest total 100: that is **Gini importance**. It shows what "
        "the forest used, not what causes the disease.",
        lambda study: study.run(tally_lesson),
    ),
)
