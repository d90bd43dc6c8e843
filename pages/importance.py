"""What drives the forest's answers?"""

from forestlab.analysis.importance import importance
from forestlab.ui import importance_views as views
from forestlab.ui import state
from forestlab.ui.tabs import lazy_tabs
from forestlab.ui.text import answer, opening

study = state.current_study()
opening("What drives the answer?")
result = study.run(importance)
answer(result.sentence)
lazy_tabs(
    "importance",
    {
        "Ranking": lambda: views.ranking_view(study, result),
        "Correlated groups": lambda: views.groups_view(study),
        views.ONE_FEATURE: lambda: views.feature_view(study, result),
        "Each patient (SHAP)": lambda: views.patients_view(study),
        "All features": lambda: views.table_view(result),
    },
)
