"""The validation checks, under the names and titles that the report and the command line share."""

from forestlab.analysis.chance import Chance, chance
from forestlab.analysis.comparison import Comparison, comparison
from forestlab.analysis.leave_one_out import LeaveOneOut, leave_one_out
from forestlab.analysis.tuned import Tuned, known_tuned
from forestlab.study import Study

Check = Comparison | LeaveOneOut | Tuned | Chance

TITLES = {
    "performance": "How good is it?",
    "comparison": "Would another method say the same?",
    "leave_one_out": "Leaving one patient out",
    "tuned": "Did tuning flatter it?",
    "chance": "Could it be chance?",
    "external": "Does it hold elsewhere?",
}


def further_checks(study: Study) -> dict[str, Check]:
    """Those of the slow checks that have been run for these settings."""
    known: dict[str, Check | None] = {
        "comparison": study.peek(comparison),
        "leave_one_out": study.peek(leave_one_out),
        "tuned": known_tuned(study.model),
        "chance": study.peek(chance),
    }
    return {name: result for name, result in known.items() if result is not None}
