"""Every relative link and anchor in the manual resolves, and the index lists every page."""
import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page: Path) -> str:
    """The page without its fenced code blocks."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page: Path) -> list[str]:
    links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [link for link in links if not re.match(r"[a-z]+:", link)]


def resolves(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def broken_links(page: Path) -> list[str]:
    return [link for link in relative_links(page) if not resolves(page, link)]


class Links(unittest.TestCase):
    def test_every_link_resolves(self) -> None:
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/README.md")]
        self.assertIn(ROOT / "docs/guide/tutorial.md", pages)
        broken = [f"{page.relative_to(ROOT)}: {link}" for page in pages for link in broken_links(page)]
        self.assertFalse(broken, "\n".join(broken))

    def test_the_index_lists_every_page(self) -> None:
        docs = ROOT / "docs"
        pages = {page.relative_to(docs).as_posix() for page in docs.glob("*/*.md")}
        self.assertEqual(pages - set(relative_links(docs / "README.md")), set())

    def test_a_missing_file_or_heading_is_found(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            page.write_text("# An emitter's `look`\n```sh\n# comment\n[a](code.md)\n```\n"
                            "[a](page.md#an-emitters-look) [b](gone.md) [c](#comment) `d[0](x)` [e](https://toml.io)\n")
            self.assertEqual(broken_links(page), ["gone.md", "#comment"])


if __name__ == "__main__":
    unittest.main()
