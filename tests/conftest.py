"""Fixtures for every area. Those that drive a real browser are in browser/conftest.py."""

import pytest

from forestlab.paths import APP_DIR


@pytest.fixture
def run_app(monkeypatch):
    """`run_app("forest", table_or_study)` runs a page without a browser and returns its AppTest."""
    from streamlit import config
    from streamlit.runtime.pages_manager import PagesManager
    from streamlit.testing.v1 import AppTest

    from forestlab.study import Study

    config.set_option("client.showErrorDetails", "full")
    # As in the served app. AppTest would run a file of pages/ by itself, without the frame.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)

    def run(page="data", source=None, *, presenting=False, query=None, **settings):
        from forestlab.data import load_sample
        from forestlab.ui import state

        app = AppTest.from_file(APP_DIR / "app.py", default_timeout=180)
        if source is not None or settings:
            sample = source if isinstance(source, str) else None
            sample = state.DEFAULT_SAMPLE if source is None else sample
            source = load_sample(sample) if sample else source
            study = source if isinstance(source, Study) else Study(source)
            app.session_state["desk"] = state.Desk(study.with_settings(**settings), sample)
        if presenting:
            app.session_state[state.PRESENTING_KEY] = True
        app.query_params.update(query or {})
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace])
        return app

    return run
