import io

import pandas as pd

from forestlab import load_study
from forestlab.data import SAMPLES


def test_a_study_is_downloaded_opened_again_and_scores_the_same(app, visit):
    app.open("export").move_slider("Trees", 0.4)
    content, error = app.download("Download study"), app.oob_error()
    study = load_study(content)
    assert str(study.settings.n_estimators) == app.slider_value("Trees")
    oob = pd.read_csv(io.BytesIO(app.download("Download predictions")))
    pd.testing.assert_frame_equal(oob, study.predict_oob())
    app.click("With the rows and patient ids")
    bare = app.download("Download study")

    colleague = visit().open().upload("whole.forestlab", content)
    assert colleague.oob_error() == error
    colleague.upload("cut.forestlab", bare[:-9])
    assert "damaged" in colleague.text() and colleague.oob_error() == error
    colleague.upload("bare.forestlab", bare).go("export").upload(SAMPLES[0].path)
    scored = pd.read_csv(io.BytesIO(colleague.download("Download scored table")))
    pd.testing.assert_frame_equal(scored, study.predict(SAMPLES[0].path))
    colleague.assert_no_error()


def test_the_report_draws_with_the_network_off_and_prints(app, tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(app.open("export").download("Download report"))
    app.page.goto("about:blank")
    app.context.set_offline(True)
    app.requests.clear()
    app.page.goto(path.as_uri())
    app.page.wait_for_function("document.querySelectorAll('.plot .trace').length > 0")
    assert app.page.locator(".plot").count() == app.page.locator(".plot:has(.trace)").count() == 6
    assert [url for url in app.requests if not url.startswith(("data:", "blob:"))] == [
        path.as_uri()
    ]
    app.page.emulate_media(media="print")
    app.page.set_viewport_size({"width": 703, "height": 1000})  # A4 within its margins
    assert app.page.evaluate("document.documentElement.scrollWidth") <= 703
