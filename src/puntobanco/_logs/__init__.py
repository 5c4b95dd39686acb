"""Logs: a file becomes rows of text, a layout names their columns; and exports."""
