"""The facts of a term, and each student's standing as it follows from them."""
