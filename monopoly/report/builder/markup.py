"""Markdown, formulas and code as HTML that needs no script and no network."""

import html
import re
from functools import cache

import ziamath
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..chapters import Chapter

ziamath.config.svg2 = False  # glyphs as plain paths: shared symbols would repeat their ids
ziamath.config.precision = 2
EM = 20  # the size at which formulas are set


@cache
def formula(tex: str, inline: bool) -> str:
    """A formula as inline SVG that scales with the text. A sum of money stays text."""
    if re.fullmatch(r"(\\\$[\d.{},]*)+", tex):
        return re.sub(r"[\\{}]", "", tex)
    drawn = ziamath.Latex(" ".join(tex.split()), size=EM, inline=inline, color="currentColor")
    svg = drawn.svg()
    box = re.findall(r'viewBox="([^"]+)"', svg)[0]
    _, top, width, height = map(float, box.split())
    scale = 1.04 / EM
    size = f"width:{width * scale:.3f}em;vertical-align:{-(height + top) * scale:.3f}em"
    label = f'role="img" aria-label="{html.escape(" ".join(tex.split()))}"'
    svg = f'<svg class="formula" style="{size}" viewBox="{box}" {label}{svg[svg.index(">") :]}'
    return svg if inline else f'<span class="display">{svg}</span>'


@cache
def code(text: str) -> str:
    coloured = highlight(text, PythonLexer(), HtmlFormatter(nowrap=True))
    return f"<pre><code>{coloured.rstrip()}</code></pre>"


class Markdown(IPythonRenderer):
    """Jupyter's Markdown. Raw HTML shows as text, and links to notebooks lead to their pages.

    Where all chapters share one page, `within` names this one, and anchors begin with such names.
    """

    def __init__(self, pages: dict[str, Chapter], within: str = "") -> None:
        super().__init__(escape=True)
        self.within = within
        self.pages = pages
        self.sections: list[tuple[str, str]] = []
        self._parser = MarkdownWithMath(renderer=self)

    def convert(self, text: str) -> str:
        markup = self._parser.render(text)
        return markup.replace("<table>", '<div class="scroll"><table class="prose">').replace(
            "</table>", "</table></div>"
        )

    def text(self, text: str) -> str:
        return html.escape(html.unescape(text), quote=False)

    def heading(self, text: str, level: int, **attrs: object) -> str:
        anchor = html.escape(html.unescape(re.sub(r"<[^>]+>", "", text)).replace(" ", "-"))
        anchor = f"{self.within}-{anchor}" if self.within else anchor
        if level == 2:
            self.sections.append((anchor, text))
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        stem, notebook, anchor = url.partition(".ipynb")
        if notebook and stem not in self.pages:
            return text
        if notebook and self.pages[stem].stopped:  # it has no sections
            anchor = ""
        if notebook and self.within:
            url = f"#{stem}{anchor.replace('#', '-', 1)}"
        elif notebook:
            url = self.pages[stem].page + anchor
        elif self.within and url.startswith("#"):
            url = f"#{self.within}-{url[1:]}"
        return super().link(text, url, title)

    def inline_math(self, body: str) -> str:
        return formula(body, True)

    def block_math(self, body: str) -> str:
        return formula(body, False)
