"""`course export`: the grades as plain CSV, or in the LMS's own file."""
