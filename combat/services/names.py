"""When two names are the same name."""

import unicodedata


def name_key(name: str) -> str:
    """The name without differences of case, spacing or Unicode form. Accents count: Sera isn't Séra."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.split())
