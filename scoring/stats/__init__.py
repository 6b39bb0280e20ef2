"""The statistics of docs/methods.md. Start with resampling.py, on which the others build."""
