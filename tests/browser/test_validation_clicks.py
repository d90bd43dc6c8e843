import io

import numpy as np
import pandas as pd


def hospital(seed):
    sick = np.arange(60) % 2
    marker = np.random.default_rng(seed).normal(size=60) + 2 * sick
    columns = {"patient_id": np.arange(1, 61), "marker": marker}
    frame = pd.DataFrame(columns | {"diagnosis": np.where(sick, "disease", "healthy")})
    return frame.to_csv(index=False).encode()


def test_the_threshold_moves_the_confusion_matrix(app):
    def counts():
        return pd.read_csv(io.BytesIO(app.download("CSV", "oob-confusion")), index_col=0)

    app.open("validation").click("Confusion")
    before, error = counts(), app.oob_error()
    app.move_slider("Threshold", 0.2)
    after = counts()
    assert after["predicted malignant"].sum() > before["predicted malignant"].sum()
    assert after.sum(axis=1).tolist() == [357, 212]
    assert "threshold chosen on these patients" in app.text() and app.oob_error() == error


def test_each_second_table_is_asked_about_its_ids_and_outlives_the_page(app):
    app.open("data").upload("ours.csv", hospital(0))
    app.go("validation").click("Does it hold elsewhere?").upload("theirs.csv", hospital(1))
    assert "Are they the same people?" in app.text() and "On the external" not in app.text()
    app.click("Different people: score them")
    assert "On the external table, in 60 patients" in app.text()

    app.go("forest").go("validation").click("Does it hold elsewhere?")
    assert "On the external table, in 60 patients" in app.text()
    app.upload("third.csv", hospital(2))
    assert "Are they the same people?" in app.text() and "On the external" not in app.text()
