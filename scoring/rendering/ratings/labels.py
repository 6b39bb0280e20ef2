from annotation.projects.rubric import Rubric

LEVELS = {"segment": "Segments", "document": "Documents"}


def category_labels(rubric: Rubric) -> dict[str, str]:
    return {category.key: category.label for category in rubric.categories}
