"""The Learn page's figures. Importing the package registers them all with `plot`."""

from forestlab.figures.lessons import maps, question, tally, two_eyes, variance

__all__ = ["maps", "question", "tally", "two_eyes", "variance"]
