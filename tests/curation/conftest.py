from tests.runs.conftest import installation, run, themed, with_run, with_themes

__all__ = ["installation", "run", "themed", "with_run", "with_themes"]
