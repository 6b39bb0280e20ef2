import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all


def memory(texts):
    variants = "".join(
        f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>' for language, text in texts.items()
    )
    return {"a.tmx": f'<tmx version="1.4"><header srclang="en"/><body><tu>{variants}</tu></body></tmx>'}


def test_only_the_projects_script_is_read():
    both = memory({"en": "Book.", "zh-CN": "书。", "zh-TW": "書。"})
    assert read_all(both, ("en", "zh-Hant")) == [(None, "Book.", {"a": "書。"})]
    with pytest.raises(Refused, match="no translation into zh-TW"):
        read_all(memory({"en": "Book.", "zh-Hans": "书。"}), ("en", "zh-TW"))


def test_rtf_codes_for_characters_are_those_characters():
    files = memory({"en": r"A<ph>\tab </ph>B<ph>{\endash}</ph>C<ph>\u8364?</ph>", "de": "D"})
    assert read_all(files, ("en", "de"))[0][1] == "A B–C€"
