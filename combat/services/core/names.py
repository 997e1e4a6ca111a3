"""Comparing names, and naming sides."""

import unicodedata


def name_key(name: str) -> str:
    """Return the name without differences of case, spacing or Unicode form. Accents still count."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.split())


def side_name(side: str) -> str:
    """Return the name to show for a side."""
    return {"party": "The party", "foes": "The foes"}.get(name_key(side), side)
