"""The chance of each total, when the results of many independent rounds are added up."""
