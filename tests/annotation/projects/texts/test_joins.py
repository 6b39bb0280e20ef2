import pytest
from django.db import IntegrityError, transaction

from annotation.projects.models import TranslatedSegment


def test_a_joined_segment_has_no_text_of_its_own(project):
    second = TranslatedSegment.objects.filter(translation__name="Alpha", segment__position=2)
    assert not second.filter(is_joined=True).exists()
    with pytest.raises(IntegrityError), transaction.atomic():
        second.update(is_joined=True)
    assert second.update(is_joined=True, text="") == 2
