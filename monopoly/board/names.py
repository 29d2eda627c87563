"""Matching what people call a square or a group to what a board calls it."""

import re
from collections.abc import Iterable, Mapping

SHORT_FORMS = {
    "avenue": ["ave", "av"],
    "company": ["co"],
    "gardens": ["gdns"],
    "place": ["pl"],
    "railroad": ["rr", "railway"],
    "road": ["rd"],
    "square": ["sq"],
    "st": ["street", "saint"],
    "station": ["stn"],
}
IN_FULL = {short: word for word, shorts in SHORT_FORMS.items() for short in shorts}


def words(name: str) -> list[str]:
    """A name without its case, its punctuation, or short forms.

    >>> words("B&O R.R."), words("King's Cross Stn")
    (['b', 'o', 'railroad'], ['kings', 'cross', 'station'])
    """
    plain = re.sub(r"['’]|(?<=\br)\.(?=r\b)", "", name.casefold())
    return [IN_FULL.get(w, w) for w in re.findall(r"[^\W_]+", plain) if w not in ("and", "the")]


def is_called(name: object, label: str) -> bool:
    """Whether `name` is the whole of `label`, in any case and with any punctuation."""
    return isinstance(name, str) and words(name) == words(label)


def meanings(name: str, labels: Mapping[int, str]) -> list[int]:
    """The squares that a name fits best: in full, or else by their first words, or else by any."""
    given = words(name)
    if not given or "".join(given).isdecimal():
        return []
    known = {square: words(label) for square, label in labels.items()}
    in_full = [square for square, label in known.items() if "".join(label) == "".join(given)]
    starts = {
        square: [k for k in range(len(label)) if label[k : k + len(given)] == given]
        for square, label in known.items()
    }
    by_first_words = [square for square, places in starts.items() if 0 in places]
    return in_full or by_first_words or [square for square, places in starts.items() if places]


def group_meant(name: str, groups: Iterable[str]) -> str | None:
    """The group that a name stands for, in the singular or the plural. Dark blue is also blue."""
    known = {"".join(words(group)): group for group in groups}
    given = "".join(words(name))
    for form in (given, given.removesuffix("s")):
        for spelling in (form, form.removeprefix("dark"), "dark" + form):
            if spelling and spelling in known:
                return known[spelling]
    return None
