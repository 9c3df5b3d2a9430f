"""`course report`: one page on how the class did."""
