"""The templates of every page and file that the command writes."""
