"""What each released version stored, in a folder per format. Every later version must open all of them."""
