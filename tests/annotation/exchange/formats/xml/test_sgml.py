import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all


def test_an_unclosed_segment_is_refused():
    files = {"src.sgm": '<srcset><doc docid="a">\n<seg id="1">One.\n<seg id="2">Two.</seg>'}
    with pytest.raises(Refused, match="line 2: This seg tag is not closed"):
        read_all(files)
