from tests.headings.conftest import bring, samples, vocabulary, write  # noqa: F401
from tests.pairs.conftest import edit, headings, split  # noqa: F401
