"""The one reader of logs: a file becomes rows of text, a layout names their columns."""
