"""Forest Lab: the navigation and the shared sidebar. Start it with `streamlit run app.py`."""

import streamlit as st

from forestlab.ui import server

PAGES = (
    "data", "forest", "trees", "boundary", "importance", "validation", "patient", "learn", "export"
)  # fmt: skip


def main() -> None:
    with server.importing:
        from forestlab.ui.frame import run_page

    pages = {
        name: st.Page(f"pages/{name}.py", title=name.title(), default=name == "data")
        for name in PAGES
    }
    run_page(st.navigation(list(pages.values()), position="top"), pages)


# Given a script and not a function, Streamlit would answer a cold deep link with the page alone.
app = st.App(main, **server.OPTIONS)

if __name__ == "__main__":  # as under AppTest, which runs the file as a script
    main()
