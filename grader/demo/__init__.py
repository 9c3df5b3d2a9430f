"""A made-up class, with answers from samples/, and a copy of the course for it."""
