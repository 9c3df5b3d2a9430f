"""`course collect`: from a class's download to recorded attempts."""
