"""Input selection and the greedy oracle inside a project. They read texts and no ratings."""
