"""`course grade`: running many jobs, here or on a cluster, and recording their results."""
