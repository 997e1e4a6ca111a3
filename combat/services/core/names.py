"""When two names are the same name, and what a side is called."""

import unicodedata


def name_key(name: str) -> str:
    """The name without differences of case, spacing or Unicode form. Accents count: Sera isn't Séra."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.split())


def side_name(side: str) -> str:
    """A side as people read it. The two that a fight has unless its GM names others are stored as keys."""
    return {"party": "The party", "foes": "The foes"}.get(name_key(side), side)
