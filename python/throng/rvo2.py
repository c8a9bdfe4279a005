"""Python-RVO2's interface with RVO2's results. Write `from throng import rvo2` in place of `import rvo2`."""

from ._native import PyRVOSimulator

__all__ = ["PyRVOSimulator"]
