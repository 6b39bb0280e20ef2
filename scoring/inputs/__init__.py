"""Choosing among several tuning inputs (Nakov, Al Obaidli, Guzmán and Vogel, 2013). See docs/inputs.md."""
