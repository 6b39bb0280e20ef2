"""Pages that draw on several apps, and so belong to none."""
