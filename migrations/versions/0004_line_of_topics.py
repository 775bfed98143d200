"""Reviews that belong to a collection's line of topics."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    pass
