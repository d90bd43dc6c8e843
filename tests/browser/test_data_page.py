"""The Data page in Chromium."""

ROWS = "".join(
    f"{row + 1};S{row // 2};{row * 7 % 24},5;{row % 3};{'ab'[row // 2 % 2]}\n" for row in range(24)
)
EYES = f"Eye study\n;subject;IOP;site;diagnosis\n{ROWS}".encode("cp1252")


def tick(app, row):
    """The grid is a canvas: select the cell beside its box, then use the keyboard."""
    grid = app.main.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    app.page.mouse.click(box["x"] + 10, box["y"] + 50 + 30 * row)
    app.wait().page.keyboard.press("Space")
    return app.wait()


def test_upload_refusal_and_sample(app):
    assert "569 rows, 30 features, 212 positive" in app.open().text()
    text = app.upload("eyes.csv", EYES).text()
    assert "24 rows from 12 patients, 2 features, 12 positive" in text
    assert '"column 1" (a row number)' in text
    text = app.upload("photo.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").text()
    assert "picture" in text and "24 rows from 12 patients" in text
    assert "24 rows from 12 patients" in app.go("forest").go("data").text()
    text = app.click("Penguins").text()
    assert "344 rows" in text and "picture" not in text and "column 1" not in text


def test_ticking_features_in_the_grid(app):
    app.open().upload("eyes.csv", EYES).click("Columns")
    for row, features in (
        (0, "3 features"),
        (2, "2 features"),
        (0, "1 feature,"),
        (0, "2 features"),
    ):
        assert features in tick(app, row).text()


def test_names_and_cells_stay_text(app):
    name = "**x** $a$ <b>:red[y] ![i](/i.png)"
    rows = "".join(f"{row % 2 * 100 + row * 0.7},{'ab'[row % 2]}\n" for row in range(30))
    text = app.open().upload("t.csv", f"{name},outcome\n{rows}_oops_,a\n".encode()).text()
    assert f'"{name}" gives the outcome away' in text and '"_oops_" in row 32' in text
    assert not any(url.endswith("i.png") for url in app.requests)
