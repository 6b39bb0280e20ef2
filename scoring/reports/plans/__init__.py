"""The planner: which references to buy."""
