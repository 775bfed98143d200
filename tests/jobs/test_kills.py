import pytest

from benchmarks.kills import KINDS, SETTINGS, kill_often


@pytest.mark.trial
def test_one_kill_during_each_kind_of_work(installation, configure, tmp_path):
    configure(**SETTINGS)
    trial = kill_often(tmp_path, KINDS, len(KINDS), seed=0)
    assert trial.faults == []
    assert trial.crowd.total("acknowledged") > 0
