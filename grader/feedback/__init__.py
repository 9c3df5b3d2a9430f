"""`course feedback`: the pages and the zip that go back to students."""
