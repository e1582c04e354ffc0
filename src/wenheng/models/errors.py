from wenheng.core.errors import WenhengError


class ModelError(WenhengError):
    """A model cannot be loaded, or cannot do the work asked of it."""
