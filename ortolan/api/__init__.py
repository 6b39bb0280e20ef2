"""The REST API's addresses, and its endpoints that draw on several apps."""
