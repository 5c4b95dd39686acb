"""Logs: a file becomes rows of text, a layout names their columns; and exports."""

from . import display as display  # which registers how an export is reported
