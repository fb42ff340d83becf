"""What the command line does to start quickly must change nothing else."""

import re

import pytest

from rsbuild.compiler.values import deferring_patterns


def test_a_deferred_pattern_serves_wherever_a_compiled_one_does():
    with deferring_patterns():
        word = re.compile(pattern="[a-z]+", flags=re.IGNORECASE)
    assert isinstance(word, re.Pattern)
    assert (word.pattern, word.groups, word.flags & re.IGNORECASE) == ("[a-z]+", 0, re.IGNORECASE)
    assert word.findall("Two words") == re.findall(word, "Two words") == ["Two", "words"]
    assert re.sub(word, "x", "a, B") == "x, x"


def test_patterns_are_compiled_at_once_again_after_an_import_that_fails():
    with pytest.raises(ImportError), deferring_patterns():
        raise ImportError
    with pytest.raises(re.error):
        re.compile("(")
