"""The index of the units' files answers as a search of each would."""

from hypothesis import given
from hypothesis import strategies as st

from krmfn.review.word_index import WordIndex

TEXT = st.text("ab-. :/\n", max_size=12).map(str.encode)
WORDS = st.lists(st.text("ab-.:", max_size=4).map(str.encode), min_size=30, unique=True)


@given(st.lists(TEXT), WORDS)
def test_a_word_is_found_wherever_it_stands(texts, words):
    index = WordIndex(texts)
    for word in words:
        assert index.positions(word) == [at for at, text in enumerate(texts) if word in text]
