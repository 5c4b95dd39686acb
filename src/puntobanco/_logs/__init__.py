"""Logs: a source gives rows of text, and a mapping says what their columns hold."""
