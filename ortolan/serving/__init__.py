"""Running Ortolan as a server: the web server, the worker beside it, their health and their logs."""
