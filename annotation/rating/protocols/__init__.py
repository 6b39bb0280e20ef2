"""What a rater gives each text: scores, error spans or both."""
