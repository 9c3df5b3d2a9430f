"""What every other package may use: errors, wording, and safe work with files."""
