def probability(app):
    return app.main.get_by_test_id("stMetricValue").inner_text()


def open_tab(app):
    return app.main.get_by_role("tab", selected=True).inner_text()


def test_clicks_lead_through_the_patient_page(app):
    app.open("patient")
    before = probability(app)
    app.click_point("tree-votes", index=30)
    assert open_tab(app) == "One tree" and "It never saw this patient" in app.text()
    app.click("Why")
    bar = app.plot("explanation").evaluate("p => [p._fullData[1].base[0] + 1, 1]")
    app.click_point("explanation", curve=1, at=bar)
    assert open_tab(app) == "What if"
    app.click_point("what-if", index=3)
    assert probability(app) != before and "with your changes" in app.text()
    assert probability(app.click("Undo changes")) == before
    app.click("Similar patients")
    nearest = app.plot("similar-patients").evaluate("p => p.layout.yaxis.ticktext[0].trim()")
    app.click_point("similar-patients")
    assert f"The forest calls {nearest} " in app.text()


def test_a_lesson_scrubs_by_mouse_and_keyboard_without_the_server(app):
    app.open("learn").click("2 Tree")
    app.page.evaluate("""() => new MutationObserver(() => window.hasRerun = true).observe(
        document.querySelector('.stApp'), {attributeFilter: ['data-test-script-state']})""")
    rail, line = app.main.locator(".slider-rail-rect").bounding_box(), app.main.locator(".gtitle")
    app.page.mouse.click(rail["x"] + 2, rail["y"] + 2)
    line.filter(has_text="No questions yet").wait_for()
    app.main.locator(".st-key-chart-lesson-tree").focus()
    for question in (1, 2):
        app.page.keyboard.press("ArrowRight")
        line.filter(has_text=f"Question {question}:").wait_for()
    assert not app.page.evaluate("window.hasRerun")
