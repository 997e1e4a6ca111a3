"""Why a one-time link is refused."""


class DeadLinkError(Exception):
    """The link was used, replaced, or has expired."""


class AlreadySeatedError(Exception):
    """The user has a seat in this campaign. The link is left unused."""
