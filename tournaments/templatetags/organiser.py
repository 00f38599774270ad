"""Names rounds and tables on the organiser's pages as the public pages do. Stages count from 0."""

from django import template

from tournaments.models import Tournament
from tournaments.pages import wording

register = template.Library()


@register.simple_tag
def round_name(tournament: Tournament, stage: int, number: int) -> str:
    return wording.round_name(tournament.stage_settings, stage, number)


@register.simple_tag
def name_of_rounds_together(tournament: Tournament, stage: int, number: int) -> str:
    return wording.name_of_rounds_together(tournament.stage_settings, stage, number)


@register.simple_tag
def table_name(tournament: Tournament, stage: int, slot: str, number: int = 0) -> str:
    return wording.table_name(tournament.stage_settings[stage], slot, number)
