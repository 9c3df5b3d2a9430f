"""`course init`, `release` and `publish`: from lessons to what students get."""
