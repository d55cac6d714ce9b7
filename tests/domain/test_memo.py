from domain.memo import Memo


def test_what_is_used_stays_and_the_rest_is_dropped():
    memo = Memo(10)
    memo.keep("used", "kept")
    for number in range(100):
        memo.keep(number, str(number))
        assert memo["used"] == "kept"
    assert (memo[99], memo[90], memo["never"]) == ("99", None, None)


def test_sizes_count_against_the_bound():
    memo = Memo(100)
    for number in range(10):
        memo.keep(number, "large", size=40)
    assert [memo[7], memo[9]] == [None, "large"]
