import io

import pandas as pd


def numbers(app, key):
    return pd.read_csv(io.BytesIO(app.download("CSV", key)))


def test_a_click_on_each_error_figure_sets_the_sliders(app):
    app.open("forest").click_point("oob-curve", at=[20, 0.1])
    assert app.slider_value("Trees") == "20"

    app.click("By alpha")
    point = numbers(app, "oob-by-alpha").iloc[12]
    app.click_point("oob-by-alpha", index=12)
    assert float(app.slider_value("Pruning alpha")) == point["pruning alpha"]
    assert float(app.oob_error().rstrip("%")) == float(f"{100 * point['OOB error']:.3g}")

    app.click("By max features").click_point("oob-by-max-features", index=6)
    assert app.slider_value("Max features") == "30"

    app.click("Both knobs")
    alphas = numbers(app, "oob-by-both")["pruning alpha"].unique()
    app.click_point("oob-by-both", at=[3, 1])
    assert app.slider_value("Max features") == "2"
    assert float(app.slider_value("Pruning alpha")) == alphas[3]


def test_suggest_settings_moves_the_sliders_to_the_starred_cell(app):
    app.open("forest").click("Suggest settings")
    cell = numbers(app, "oob-by-both").query("suggested").iloc[0]
    assert int(app.slider_value("Max features")) == cell["max features"]
    assert float(app.slider_value("Pruning alpha")) == cell["pruning alpha"]
    assert "a little optimistic" in app.text()


def test_a_click_on_a_bar_opens_that_feature(app):
    def axis_title():
        return app.plot("partial-dependence").locator(".xtitle").text_content()

    names = numbers(app.open("importance"), "importance")["feature"]
    for curve, index in ((0, 3), (1, 17)):
        app.click_point("importance", curve=curve, index=index)
        assert axis_title() == names[index]
        app.click("Ranking")

    group = numbers(app.click("Correlated groups"), "group-importance")["features"][1]
    app.click_point("group-importance", index=1)
    assert axis_title() == group.split("; ")[0]
    assert b"<svg" in app.download("SVG", "partial-dependence")
