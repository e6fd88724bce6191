"""The one exception type for problems that the user can put right."""


class FewshotError(ValueError):
    """Bad input, a bad setting or a missing resource. The message says what to do."""
