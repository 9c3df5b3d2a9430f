"""One grading job: recognise, rebuild, execute, score. It knows no course folder or database."""
