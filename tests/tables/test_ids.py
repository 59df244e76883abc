import random

import pytest

from politicit.tables.ids import ABSENT, Ids


class Colliding(str):
    """Equal hashes must never make two ids one."""

    def __hash__(self):
        return len(self) % 3 - 2


@pytest.mark.parametrize(("kind", "pool"), [(str, 5), (str, 20_000), (Colliding, 150)])
def test_ids_behave_as_a_dict_of_positions(kind, pool):
    draw = random.Random(pool)
    ids, oracle = Ids(), {}
    for _ in range(40):
        added, asked = (
            [kind(draw.randrange(pool)) for _ in range(draw.randrange(pool // 10 + 3))]
            for _ in "ab"
        )
        assert ids.find(asked).tolist() == [oracle.get(name, ABSENT) for name in asked]
        assert ids.add(added).tolist() == [oracle.setdefault(name, len(oracle)) for name in added]
    assert list(ids) == list(oracle)
