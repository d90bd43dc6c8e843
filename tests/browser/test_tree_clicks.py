"""Clicks on the Trees and Boundary pages, with a real mouse."""


def nodes(app, key="tree"):
    """The trace that takes the clicks, and each of its nodes' hover text."""
    return app.plot(key).evaluate("plot => [plot.data.length - 1, plot._fullData.at(-1).hovertext]")


def test_a_question_opens_its_branch_and_a_leaf_lists_its_patients(app):
    curve, before = nodes(app.open("trees"))
    branch = next(at for at, text in enumerate(before) if at and "lowers it" in text)
    app.click_point("tree", curve=curve, index=branch)
    assert nodes(app)[1][0] == before[branch] and "The branch for" in app.text()
    app.click("Top")
    assert nodes(app)[1] == before

    app.move_slider("Pruning alpha", 0.6)
    leaf = next(at for at, text in enumerate(nodes(app)[1]) if "Answers" in text)
    app.click_point("tree", curve=curve, index=leaf)
    dialog = app.page.get_by_role("dialog")
    assert "Those with" in dialog.inner_text()
    dialog.get_by_test_id("stDataFrame").click(position={"x": 60, "y": 52})
    app.page.wait_for_url("**/patient*")


def test_the_whole_tree_leads_to_the_diagram_and_the_other_tabs_download(app):
    curve, texts = nodes(app.open("trees").click("Whole tree"), "whole-tree")
    width = app.plot("whole-tree").evaluate("plot => plot._fullData.at(-1).x[1]")
    app.click_point("whole-tree", curve=curve, at=[width / 2, 1])
    assert nodes(app)[1][0] == texts[1]
    assert b"if,then,vote" in app.click("Rules").download("CSV")
    assert b"n=569" in app.click("dtreeviz picture").download("SVG")


def test_a_dot_on_the_boundary_opens_its_patient(app):
    app.open("boundary").click("One tree beside it")
    curve, index, row = app.plot("boundary").evaluate(
        """plot => {
            const curve = plot._fullData.findLastIndex(trace => trace.name === 'malignant');
            const { x, customdata } = plot._fullData[curve], index = x.indexOf(Math.max(...x));
            return [curve, index, customdata[index]];
        }"""
    )
    app.click_point("boundary", curve=curve, index=index)
    app.page.wait_for_url("**/patient*")
    assert f"Patient {row + 1}" in app.wait().text()
