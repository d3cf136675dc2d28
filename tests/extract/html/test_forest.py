from math import exp
from random import Random

import pytest

from seekread.extract.html.model.forest import Forest, Tree, Trees


def test_trees_vote_on_every_row_of_a_long_page():
    votes = bytes(255 if answers & 3 == 1 else 0 for answers in range(256))
    tree = Tree(bytes([0, 1, 0, 0, 0, 0, 0, 0]), bytes([10, 20, 0, 0, 0, 0, 0, 0]), votes)
    chances = Forest(Trees(("a", "b"), -5, 10 / 255, (tree,))).chances(
        {"b": bytes([0, 20, 21]) * 999, "a": bytes([10, 11, 11]) * 999}
    )
    assert [round(chance) for chance in chances] == [0, 1, 0] * 999


@pytest.mark.parametrize("rows", [1, 40, 1200])
def test_a_forest_answers_as_its_trees_would_one_row_at_a_time(rows):
    random = Random(rows)
    features = (bytes(random.choices(range(3), k=8)) for _ in range(30))
    trees = tuple(Tree(asked, random.randbytes(8), random.randbytes(256)) for asked in features)
    columns = [random.randbytes(rows) for _ in range(3)]

    def vote(tree, row):
        questions = enumerate(zip(tree.features, tree.thresholds, strict=True))
        return tree.votes[sum((columns[at][row] > limit) << bit for bit, (at, limit) in questions)]

    odds = [sum(vote(tree, row) for tree in trees) / 1000 - 4 for row in range(rows)]
    chances = Forest(Trees(("a", "b", "c"), -4, 1 / 1000, trees)).chances(
        dict(zip("abc", columns, strict=True))
    )
    assert chances == pytest.approx([1 / (1 + exp(-each)) for each in odds])


def test_weights_for_other_features_are_refused():
    with pytest.raises(ValueError, match="other features: length, size"):
        Forest(Trees(("size",), 0, 1, ())).chances({"length": b"1"})
