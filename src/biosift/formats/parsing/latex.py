"""The LaTeX in a BibTeX field as text. Many exporters leave %, &, $ and ~ unescaped."""

import logging
import re
from functools import cache
from typing import Any

_NEEDS_PARSING = re.compile(r"\\[^%&#_]|[$~]")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}
_SIMPLE = re.compile(r"\\([%&#_])|[{}]|" + "|".join(_LIGATURES))
_MATH = re.compile(r"(?<!\\)\$(?:((?:[^$\\]|\\.){1,300})\$(?=( ?\d)?))?")
_SCRIPT = re.compile(r"(?<!\\)([_^])(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|[^\s{}\\])")
_TEXT_SCRIPT = re.compile(r"\\text(sup|sub)(?:er)?script *(\{(?:[^{}]|\{[^{}]*\})*\})")
# pylatexenc drops the upright Greek of \textalpha and \upalpha, and the text in some fonts.
_UPRIGHT = re.compile(
    r"\\(?:text|up|(Up))((?i:alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|theta|iota|kappa|"
    r"lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi|omega))(?![a-zA-Z])"
)
_FONT = re.compile(
    r"\\(?:text(?:tt|sf|up|md|normal)|math(?:bf|it|sf|tt)|mbox|href *\{[^{}]*\}) *(?=\{)"
)
_SYMBOLS = {
    "textless": "<", "textgreater": ">", "textasciitilde": "~", "textunderscore": "_",
    "textbar": "|", "textasciicircum": "^", "textquotesingle": "'", "textquotedbl": '"',
    "lt": "<", "gt": ">", "url": "%s", "enquote": "“%s”", "micro": "µ", "degree": "°",
    "textminus": "−", "textbraceleft": "{", "textbraceright": "}", "textpercent": "%",
    "textampersand": "&", "textprime": "′", "slash": "/", "lbrack": "[", "rbrack": "]",
    "thinspace": " ", "hyphen": "-",
}  # fmt: skip


def latex_text(value: str) -> str:
    """Return the text, with any raised and lowered parts in HTML's <sup> and <sub>."""
    if not _NEEDS_PARSING.search(value):  # most fields, and many times faster
        return " ".join(_SIMPLE.sub(lambda f: f[1] or _LIGATURES.get(f[0], ""), value).split())
    value = re.sub(r"(?<!\\)([%&#])", r"\\\1", value)
    value = re.sub(r"(?<![^\s(=\[])~", r"{\\textasciitilde}", value)  # "about", and not a tie
    value = re.sub(r"\^(?:\\circ\b|\{\\circ\})", "°", value)
    value = _UPRIGHT.sub(lambda f: "\\" + (f[2].title() if f[1] else f[2]), _FONT.sub("", value))
    value = _TEXT_SCRIPT.sub(r"<\1>\2</\1>", _MATH.sub(_formula, value))
    try:
        text = _decoder().latex_to_text(value)
    except Exception:  # it raises whatever a macro without its arguments leads to
        text = re.sub(r"[{}]|\\(?=[%&#$_])", "", value)
    return " ".join(text.split())


def _formula(found: re.Match[str]) -> str:
    """Mark up a formula's scripts, unless its dollar signs are money, as in "$5 to $10"."""
    inside = found[1] or ""
    is_money = re.match(r" ?\d", inside) and found[2] and not re.search(r"\\[a-z]|[_^]", inside)
    if not inside or is_money:
        return found[0].replace("$", r"\$")
    tags = {"^": "sup", "_": "sub"}
    return "{" + _SCRIPT.sub(lambda s: f"<{tags[s[1]]}>{{{s[2]}}}</{tags[s[1]]}>", inside) + "}"


@cache
def _decoder() -> Any:
    from pylatexenc import latex2text

    logging.getLogger("pylatexenc").addHandler(logging.NullHandler())
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, text) for name, text in _SYMBOLS.items()]
    context.add_context_category("biosift", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(context, strict_latex_spaces="macros")
