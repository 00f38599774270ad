from tournaments.formats.season_table import Finisher, leaders, table


def field(*players):
    return [Finisher(player, place) for place, player in enumerate(players, 1)]


def summary(rows):
    return [(row.rank, row.player, row.points) for row in rows]


def test_an_event_gives_the_share_of_the_others_that_one_finished_ahead_of():
    tied = [Finisher(1, 1), Finisher(2, 2), Finisher(3, 2), Finisher(None, 4), Finisher(5, 5)]

    assert summary(table({"a": tied}, None)) == [(1, 1, 1), (2, 2, 0.5), (2, 3, 0.5), (4, 5, 0)]


def test_only_the_best_events_count_and_of_equal_ones_the_earlier():
    rows = table({"a": field(2, 1, 3), "b": field(1, 2, 3), "c": field(3, 1, 2)}, 2)

    assert summary(rows) == [(1, 1, 1.5), (1, 2, 1.5), (3, 3, 1)]
    assert [score.counts for score in rows[0].scores] == [True, True, False]
    assert leaders(rows) == [1, 2]


def test_ten_tenths_tie_with_one_win():
    fields = {str(number): field(*[None] * 9, 1, None) for number in range(10)}

    assert summary(table(fields | {"win": field(2, None)}, None)) == [(1, 1, 1), (1, 2, 1)]


def test_the_disqualified_and_a_field_of_one_score_nothing_and_nobody_leads_with_nothing():
    rows = table({"a": [Finisher(1, 1, True), Finisher(2, 2, True)], "b": field(3)}, None)

    assert [row.points for row in rows] == [0, 0, 0]
    assert leaders(rows) == []
