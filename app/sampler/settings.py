"""What a run can be told, the limits of each setting, and the presets."""

from dataclasses import dataclass

from app.errors import InputError

DOCUMENTS = ("site", "page")
MOST_UNTIL_SETTLED = 200  # iterations

# Least and greatest value. Whole-number limits mean that the setting is a whole number too.
LIMITS: dict[str, tuple[float, float]] = {
    "initial": (0.0, 1.0),
    "sup_lag": (0, 100_000),
    "supervision": (0.0, 1.0),
    "specificity": (0.0, 1.0),
    "thinning": (0.0, 1.0),
    "eta": (0.0001, 10.0),
    "start_topics": (0, 2_000),
    "alpha_shape": (0.001, 1_000_000.0),
    "alpha_rate": (0.001, 1_000_000.0),
    "gamma_shape": (0.001, 1_000_000.0),
    "gamma_rate": (0.001, 1_000_000.0),
    "least_share": (0.00001, 0.1),
    "shards": (0, 64),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Settings:
    """The defaults are the plain HDP. Vary a preset with `dataclasses.replace`."""

    initial: float = 0.0  # chance that a word with pairs starts in its heading's home topic
    sup_lag: int = 0  # iterations from one supervised sweep to the next; 0 for none
    supervision: float = 0.0  # λ: chance that a supervised sweep places a word by its heading
    specificity: float = 0.0  # how much of an unspecific word's weight goes to "none"
    thinning: float = 0.0  # how strongly the tokens of uninformative words are left out
    eta: float = 0.01  # η: smoothing of each topic's words
    start_topics: int = 0  # 0 lets the headings and the size of the corpus decide
    alpha_shape: float = 1.0  # α ~ Gamma(shape, rate): how many topics a document mixes
    alpha_rate: float = 0.1
    gamma_shape: float = 1.0  # γ ~ Gamma(shape, rate): how readily topics are born
    gamma_rate: float = 0.1
    moves: bool = False  # merge and split whole topics
    least_share: float = 0.0005  # of all tokens: the moves dissolve a smaller topic
    document: str = "site"  # what a row of the count matrix is
    shards: int = 0  # 0 lets the size of the corpus decide
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, greatest) in LIMITS.items():
            _check_number(name, getattr(self, name), least, greatest)
        if not isinstance(self.moves, bool):
            raise InputError("moves must be true or false.", field="moves")
        if self.document not in DOCUMENTS:
            raise InputError("document must be “site” or “page”.", field="document")

    def supervises(self, iteration: int) -> bool:
        """Whether this iteration, counted from 1, is due a supervised sweep."""
        return self.supervision > 0 and self.sup_lag > 0 and (iteration - 1) % self.sup_lag == 0


def _check_number(name: str, value: float, least: float, greatest: float) -> None:
    whole = isinstance(least, int)
    is_number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
    if not (is_number and least <= value <= greatest):
        kind = "a whole number" if whole else "a number"
        low, high = (f"{end:,.5f}".rstrip("0").rstrip(".") for end in (least, greatest))
        raise InputError(f"{name} must be {kind} from {low} to {high}.", field=name)


PRESETS = {
    "recommended": Settings(
        initial=1.0,
        sup_lag=2,
        supervision=0.3,
        specificity=1.0,
        thinning=1.0,
        moves=True,
        document="page",
    ),
    "hdp": Settings(),
    "initial": Settings(initial=1.0),
    "light": Settings(initial=1.0, sup_lag=20, supervision=0.1),
    "heavy": Settings(initial=1.0, sup_lag=1, supervision=0.5),
}
