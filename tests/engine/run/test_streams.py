import numpy as np

from lilyhop.engine.run.streams import new_streams, next_word


def test_a_stream_is_sfc64_as_numpy_has_it():
    streams = new_streams(seed=5, chains=3)
    reference = np.random.SFC64()
    reference.state = reference.state | {"state": {"state": streams[:, 2].copy()}}
    assert [next_word(streams, 2) for _ in range(100)] == reference.random_raw(100).tolist()


def test_more_chains_leave_the_first_ones_as_they_were():
    assert np.array_equal(new_streams(9, 100)[:, :4], new_streams(9, 4))
    assert not np.intersect1d(new_streams(9, 100)[:3], new_streams(10, 100)[:3]).size
