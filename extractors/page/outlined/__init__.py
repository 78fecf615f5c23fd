"""Text that is drawn as outlines, turned back into glyphs."""

from extractors.page.outlined.recover import Recovered, recover_outlined

__all__ = ["Recovered", "recover_outlined"]
