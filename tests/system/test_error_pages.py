import pytest
from django.template.loader import render_to_string
from django.test import Client

from tests.games.boards.pages import words_of


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "500", "503"])
def test_an_error_page_needs_neither_a_request_nor_the_database(name):
    assert "Go to the home page" in render_to_string(f"{name}.html")


@pytest.mark.django_db
def test_a_form_without_its_token_is_told_to_reload():
    reply = Client(enforce_csrf_checks=True).post("/matches/any/", {"intent": "resign"})

    assert reply.status_code == 403
    assert "That form has expired" in words_of(reply)
