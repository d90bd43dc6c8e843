"""One HTML file that works with the network off, prints well, and holds nothing of any patient."""

from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from forestlab.analysis.external import External
from forestlab.analysis.overview import overview
from forestlab.export.files import FilePath, check_not_the_table, write_whole
from forestlab.export.report.sections import sections
from forestlab.export.versions import own_version
from forestlab.study import Study

_TEMPLATES = Environment(
    loader=PackageLoader(__name__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_report(study: Study, path: FilePath, external: External | None = None) -> None:
    """Label shuffles, nested tuning and other methods are included if they have been run.

    `external` is a result of this study's `external()`.
    """
    check_not_the_table(study, path)
    write_whole(path, report_bytes(study, external))


def report_bytes(study: Study, external: External | None = None) -> bytes:
    page = _TEMPLATES.get_template("report.html").render(
        name=study.table.name,
        label=study.schema.label,
        overview=overview(study.model),
        sections=sections(study, external),
        version=own_version(),
        today=date.today().isoformat(),
        plotly_js=get_plotlyjs(),
    )
    return page.encode(errors="replace")
