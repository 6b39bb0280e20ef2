"""Error analysis word by word, and TerrorCat, the metric that is learned from it. See docs/errors.md."""
