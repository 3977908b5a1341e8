"""Puts a report, which is a whole web page, inside a notebook's page."""

from html import escape


def framed(page: str) -> str:
    """The empty sandbox lets no script run, and keeps the styles of the report and the notebook apart."""
    # The links to source lines would otherwise be relative to the notebook's address, and load that into the frame.
    page = page.replace("<meta charset=utf-8>", '<meta charset=utf-8><base href="about:srcdoc">', 1)
    # Only a script could fit the frame to its text. So it scrolls, and its corner can be dragged.
    return (
        '<div style="height: 640px; padding-bottom: 12px; resize: vertical; overflow: hidden">'
        f'<iframe sandbox="" title="kernelscope report" srcdoc="{escape(page)}"'
        ' style="width: 100%; height: 100%; border: 0"></iframe></div>'
    )


def folded(title: str, page: str) -> str:
    """For one of several reports, which opens at a click on its title."""
    return f"<details><summary>{escape(title)}</summary>{framed(page)}</details>"
