from wenheng.core.errors import WenhengError


class ModelError(WenhengError):
    """A model cannot be loaded, or cannot do the work asked of it."""


class RequestError(ModelError):
    """One request failed, and others may succeed."""


class RefusedError(RequestError):
    """The fault lies in the request, such as a prompt that is too long."""


class NoProbabilitiesError(ModelError):
    """A server does not give the token probabilities that were asked for."""
