"""Why a one-time link, or a change to a group or an account, is refused."""


class DeadLinkError(Exception):
    """The link was used, replaced, or has expired."""


class AlreadySeatedError(Exception):
    """The user has a seat in this campaign. The link is left unused."""


class RefusedError(Exception):
    """A change would leave a campaign without its GM, or the site without its owner. It says how to go on."""
