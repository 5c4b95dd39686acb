"""The release's number, below everything that prints it."""

__version__ = "1.2.0"
