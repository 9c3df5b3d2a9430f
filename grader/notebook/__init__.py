"""The cells and outputs of one notebook, and text that is safe to show."""
