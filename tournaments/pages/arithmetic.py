"""How one player's place comes about, round by round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.urls import reverse
from django.utils.translation import gettext as _

from foundation.text.wording import listed, say
from tournaments import formats
from tournaments.models import Fixture, RoundStatus, Tournament
from tournaments.pages import people, wording
from tournaments.pages.people import Who
from tournaments.policy.access import Viewer
from tournaments.queries.standings import standings_of


@dataclass(frozen=True)
class Step:
    line: formats.RoundPoints
    words: str
    working: str
    points: str


@dataclass(frozen=True)
class DealStep:
    number: int
    url: str
    words: str
    working: str
    points: str


@dataclass(frozen=True)
class StageAccount:
    number: int  # from 1
    name: str
    standing: formats.Standing
    is_bracket: bool
    steps: list[Step]
    deals: list[DealStep]  # in place of the steps, in a duplicate stage
    adjustment: str
    points: str
    tiebreaks: list[tuple[str, str, str]]  # name, value and meaning
    splits: list[str]


@dataclass(frozen=True)
class Account:
    standing: formats.Standing
    splits: list[str]  # from the rows above and below in the whole tournament
    stages: list[StageAccount]


def account_of(tournament: Tournament, entry_id: int, viewer: Viewer) -> Account | None:
    """None for an entry that takes no part."""
    overall = _neighbours(standings_of(tournament, may_lag=True), entry_id)
    if not overall:
        return None
    begun = tournament.rounds.filter(status__in=[RoundStatus.RUNNING, RoundStatus.FINISHED])
    stages = sorted(set(begun.values_list("stage", flat=True)))
    near = {stage: _neighbours(standings_of(tournament, stage, may_lag=True), entry_id) for stage in stages}
    rows = [row for group in (overall, *near.values()) for row in group]
    met = [other for row in rows if row.player == entry_id for line in row.lines for other in line.opponents]
    names = people.by_entry([*met, *(row.player for row in rows)], viewer)
    accounts = [_stage(tournament, stage, group, entry_id, names) for stage, group in near.items() if group]
    return Account(_own(overall, entry_id), _splits(overall, names), accounts)


def _neighbours(table: Sequence[formats.Standing], entry_id: int) -> Sequence[formats.Standing]:
    at = next((at for at, row in enumerate(table) if row.player == entry_id), None)
    return [] if at is None else table[max(at - 1, 0) : at + 2]


def _own(rows: Sequence[formats.Standing], entry_id: int) -> formats.Standing:
    return next(row for row in rows if row.player == entry_id)


def _stage(
    tournament: Tournament, stage: int, near: Sequence[formats.Standing], entry_id: int, names: Mapping[int, Who]
) -> StageAccount:
    row, stages = _own(near, entry_id), tournament.stage_settings
    tiebreaks = [
        (str(wording.TIEBREAK_NAMES[name]), wording.figure(value, 3), str(wording.TIEBREAK_MEANINGS[name]))
        for name, value in row.tiebreaks.items()
    ]
    return StageAccount(
        stage + 1,
        wording.stage_name(stages, stage),
        row,
        stages[stage].is_bracket,
        [_step(line, names) for line in row.lines if not line.deals],
        [step for line in row.lines for step in _deal_steps(tournament, stage, line)],
        wording.figure(row.adjustment, 3) if row.adjustment else "",
        wording.figure(row.points, 3),
        tiebreaks,
        _splits(near, names),
    )


def _step(line: formats.RoundPoints, names: Mapping[int, Who]) -> Step:
    if line.kind == "bye" and not line.points:
        return Step(line, str(wording.SCHEDULED_REST), "", wording.figure(0))
    if line.kind != "played":
        points = "" if line.kind == "open" else wording.figure(line.points)
        return Step(line, str(wording.UNPLAYED_ROUNDS[line.kind]), "", points)
    ahead = [other for other in line.opponents if other not in line.beat + line.tied]
    outcomes = (_("Beat %(players)s."), line.beat), (_("Tied with %(players)s."), line.tied)
    sentences = [
        say(words, players=listed(names[other].html for other in others))
        for words, others in (*outcomes, (_("Lost to %(players)s."), ahead))
        if others
    ]
    earned = f"({len(line.beat)} + {len(line.tied)} × ½)" if line.tied else len(line.beat)
    return Step(line, listed(sentences, " "), f"{earned} ÷ {len(line.opponents)}", wording.figure(line.points, 3))


def _deal_steps(tournament: Tournament, stage: int, line: formats.RoundPoints) -> list[DealStep]:
    if not line.deals:
        return []
    played = tournament.rounds.filter(stage=stage).exclude(status=RoundStatus.VOID)
    fixtures = Fixture.objects.filter(round__in=played, table__slot=line.slot)
    matches = fixtures.values_list("pk", "match__deal__published")
    steps = []
    for deal, (match_id, is_published) in zip(line.deals, matches, strict=False):
        url = reverse("match", args=[match_id])
        if is_published:
            url = reverse("tournaments:deal", args=[tournament.pk, match_id])
        points = "" if deal.kind == "open" else wording.figure(deal.points, 3)
        if deal.kind != "played":
            steps.append(DealStep(deal.number, url, str(wording.UNPLAYED_DEALS[deal.kind]), "", points))
            continue
        words = _("Outdid %(beat)s of %(others)s, and tied with %(tied)s.")
        counts = {"beat": deal.beat, "tied": deal.tied, "others": deal.others}
        working = f"({deal.beat} + {deal.tied} × ½) ÷ {deal.others}" if deal.others else ""
        steps.append(DealStep(deal.number, url, words % counts, working, points))
    return steps


def _splits(near: Sequence[formats.Standing], names: Mapping[int, Who]) -> list[str]:
    return [_split(ahead, behind, names) for ahead, behind in pairwise(near)]


def _split(ahead: formats.Standing, behind: formats.Standing, names: Mapping[int, Who]) -> str:
    pair = {"ahead": names[ahead.player].html, "behind": names[behind.player].html}
    if ahead.split is None:
        return say(_("%(ahead)s and %(behind)s are level on everything, and share the place."), **pair)
    if ahead.split in wording.SPLIT_SENTENCES:
        return say(str(wording.SPLIT_SENTENCES[ahead.split]), **pair)
    if ahead.split == "seed" and "seed" not in ahead.tiebreaks:
        return say(_("%(ahead)s went as far as %(behind)s, and is ahead as the better seed."), **pair)
    if ahead.split == "points_per_round":
        words = _("%(ahead)s is ahead of %(behind)s on points per round, %(one)s to %(other)s.")
        return say(words, **pair, **_told_apart(ahead.points_per_round or 0, behind.points_per_round or 0))
    if ahead.split == "points":
        words = _("%(ahead)s is ahead of %(behind)s on points, %(one)s to %(other)s.")
        return say(words, **pair, **_told_apart(ahead.points, behind.points))
    words = _("%(ahead)s and %(behind)s are level on points. The tie-break “%(name)s” decides, %(one)s to %(other)s.")
    figures = _told_apart(ahead.tiebreaks[ahead.split], behind.tiebreaks[ahead.split])
    return say(words, **pair, name=wording.TIEBREAK_NAMES[ahead.split], **figures)


def _told_apart(one: float, other: float) -> dict[str, str]:
    """With as many decimals as it takes to see the difference."""
    decimals = next((places for places in range(2, 9) if round(one, places) != round(other, places)), 9)
    return {"one": wording.figure(one, decimals), "other": wording.figure(other, decimals)}
