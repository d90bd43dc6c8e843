"""Words on a page. Streamlit reads most strings as Markdown, so users' text goes through here."""

import re

import streamlit as st

# Words, and only such punctuation as means nothing to Markdown or to Streamlit's additions to it.
_PLAIN = re.compile(r"(?!\d+[.)](?: |$))[^\W_](?:[^\W_]|[ ,;%()'’?/]|[.:](?= |$)|\.\d|-\b)*")


def inert(text: object) -> str:
    """`text` as Markdown that shows exactly what was typed, for a label, caption, alert or option.

    Only a code span stops links, emoji and formulas alike; the style sheet sets it as plain text.
    Select boxes, `st.text`, `st.code` and `st.dataframe` need none of this.
    """
    line = " ".join(str(text).splitlines())
    if not line.strip() or _PLAIN.fullmatch(line):
        return line
    # Streamlit rewrites this one prefix even inside code, unless a word joiner breaks it.
    line = line.replace(":material/", ":\u2060material/")
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def opening(question: str, sentence: str | None = None) -> None:
    """The top of a page: its question, and the plain answer if it is known already."""
    st.title(inert(question), anchor=False)
    if sentence:
        answer(sentence)


def answer(sentence: str) -> None:
    """The plain sentence with the live numbers."""
    st.markdown(inert(sentence))


def note(text: str, help: str | None = None) -> None:
    """A line of small print."""
    st.caption(inert(text), help=help)
