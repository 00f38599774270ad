"""Who may do what, at every address of the site. The people and the {places} are those of club.py.

"May" is to get past the guard: the request may still be wrong, or come at the wrong time.
"""

from collections import namedtuple

from tests.system.access.club import ROLES
from tournaments.organiser.acts import ACTS

Row = namedtuple("Row", "method path who body")

NOBODY = frozenset()
ANYONE = frozenset(ROLES)
ACCOUNTS = ANYONE - {"visitor"}
PEOPLE = ACCOUNTS - {"bot"}  # a token opens no page
STAFF = {"staff"}
MANAGERS = {"organiser", "staff"}
ORGANISERS = MANAGERS | {"outsider"}
SEATED = {"player", "rival", "bot"}
OWNER = {"rival"}


def get(who, under, *paths):
    return [Row("GET", under + path, who, None) for path in paths or [""]]


def post(who, under, *paths, method="POST", **body):
    return [Row(method, under + path, who, body) for path in paths or [""]]


def both(who, under, *paths, **body):
    return get(who, under, *paths) + post(who, under, *paths, **body)


def admin_of(model, row, *, add=NOBODY, change=NOBODY):
    listed = f"/admin/{model}/"
    return [
        *get(STAFF, listed, "", f"{row}/", f"{row}/history/", f"{row}/change/"),
        *post(STAFF, listed, action="none", index="0"),
        *post(change, listed, f"{row}/change/"),
        *both(add, listed, "add/"),
        *both(NOBODY, listed, f"{row}/delete/", post="yes"),
    ]


_MATCH, _EVENT, _COMING = "/api/v1/matches/{match}/", "/api/v1/tournaments/{event}/", "/api/v1/tournaments/{coming}/"
_PLAN = {"name": "Cup", "game": "{game}", "starts_at": "2090-01-01T00:00:00Z", "stages": [{"format": "league"}]}
API = [
    *get(ANYONE, "/api/v1/", "schema/", "games/", "matches/", "records/", "tournaments/"),
    *get(ANYONE, "/api/v1/ratings/{game}/", "", "changes/player/"),
    *get(ACCOUNTS, "/api/v1/", "me/", "turns/"),
    *post(ACCOUNTS, "/api/v1/", "moves/", "turns/", moves=[]),
    *post({"player", "staff"}, "/api/v1/matches/", game="{game}", seats=["player", None]),
    *get(ACCOUNTS, "/api/v1/queue/"),
    *post(ACCOUNTS, "/api/v1/queue/{game}/", method="PUT", seats=2),
    *post(ACCOUNTS, "/api/v1/queue/{game}/", method="DELETE"),
    *get(ANYONE, _MATCH, "", "events/", "record/"),
    *get(ANYONE, "/api/v1/matches/{finished}/record/"),
    *post(SEATED, _MATCH, "moves/", turn=1, action={"type": "none"}),
    *post(SEATED, _MATCH, "resign/"),
    *get(SEATED, _MATCH, "orders/"),
    *post(SEATED, _MATCH, "orders/", method="PUT", lasts="match"),
    *post(SEATED, _MATCH, "orders/", method="DELETE"),
    *post({"player", "rival"}, "/api/v1/matches/{waiting}/accept/"),
    *post({"player", "rival", "staff"}, "/api/v1/matches/{waiting}/decline/"),
    *post(MANAGERS, _MATCH, "ruling/", void=True, reason="Why not"),
    *post(STAFF, "/api/v1/matches/{own_match}/ruling/", void=True, reason="The organiser sits at it"),
    *post(STAFF, "/api/v1/matches/{waiting}/ruling/", void=True, reason="It is a friendly"),
    *post(ORGANISERS, "/api/v1/tournaments/", "", "preview/", **_PLAN),
    *get(ANYONE, _EVENT, "", "entries/", "rounds/", "standings/", "standings.csv", "results/", "results.csv", "log/"),
    *get(MANAGERS, _EVENT, "holdups/"),
    *get(MANAGERS, "/api/v1/tournaments/{draft}/", "", "entries/", "rounds/", "standings/", "results.csv", "log/"),
    *post(MANAGERS, _COMING, method="PATCH", name="Plate"),
    *post(MANAGERS, _COMING, "open/", "start/", "clone/", "roster/", "reseed/", "keep-apart/"),
    *post(MANAGERS, _COMING, "revoke-invitation/", "correct-invitation/"),
    *post(ACCOUNTS, _COMING, "entries/"),
    *post(MANAGERS | {"player"}, _COMING, "entries/", "check-in/", player="player"),
    *post(MANAGERS | {"player"}, _COMING, "entries/player/", method="DELETE"),
    *post(MANAGERS | OWNER | {"bot"}, _COMING, "entries/robo/", method="DELETE"),
    *post(MANAGERS, _EVENT, "swap/", "publish/", "substitute/", "remind/", "announce/", "extend/", "undo/"),
    *post(MANAGERS, _EVENT, "pause/", "resume/", "cancel/", reason="Why not"),
    *post(MANAGERS, _EVENT, "disqualify/", "reinstate/", player="rival", reason="Why not"),
    *post(MANAGERS, _EVENT, "invite-substitute/", "swiss-rounds/"),
    *post(MANAGERS, _EVENT, "adjust/", player="rival", points=1, reason="Why not"),
]

_SHEET = "/api/v1/matches/{sheet}/"
IN_PERSON = [
    *get(MANAGERS | SEATED & PEOPLE, _SHEET, "report/"),
    *post(MANAGERS | SEATED & PEOPLE, _SHEET, "report/", ranks=[1, 2, 3]),
    *post(SEATED & PEOPLE, _SHEET, "dispute/", reason="Why not"),
    *post(MANAGERS, _SHEET, "uphold/"),
    *post(MANAGERS, "/api/v1/tournaments/{night}/entries/", guest="Tom"),
    *post(SEATED & PEOPLE, "/api/v1/casual-games/", game="{game}", seats=["player", "rival"], ranks=[1, 2]),
    *get(ANYONE, "/matches/", "{sheet}/", "{sheet}/report/"),
    *post(MANAGERS | SEATED & PEOPLE, "/matches/{sheet}/report/", place0="1", place1="2", place2="3"),
    *post(SEATED & PEOPLE, "/matches/{sheet}/report/", intent="dispute", reason="Why not"),
    *post(MANAGERS, "/matches/{sheet}/report/", intent="uphold"),
    *both(PEOPLE, "/play/{game}/log/"),
    *get(ANYONE, "/tournaments/{night}/", "", "projector/", "my-table/"),
    *get(MANAGERS, "/organise/{night}/", "", "seating/", "slips/"),
    *get(ORGANISERS, "/organise/guests/"),
    *both(MANAGERS, "/organise/guests/{guest}/", intent="rename", name="Lan"),
    *get(ANYONE, "/claim/{claim}/"),
    *post(PEOPLE - {"organiser"}, "/claim/{claim}/"),  # the guest is playing in the organiser's own event
    *both(NOBODY, "/claim/guessed/"),
]

_SEASON = "/api/v1/seasons/{season}/"
SEASONS = [
    *get(ANYONE, "/api/v1/seasons/", "", "{season}/", "{season}/standings/", "{season}/standings.csv"),
    *post(ORGANISERS, "/api/v1/seasons/", name="Spring"),
    *post(MANAGERS, _SEASON, method="PATCH", best_of=2),
    *post(MANAGERS, _SEASON, method="DELETE"),
    *post(MANAGERS, _SEASON, "end/"),
    *post(MANAGERS, _COMING, "invite-from-season/", "seed-from-season/"),
    *get(ANYONE, "/tournaments/seasons/", "", "{season}/", "{season}/standings.csv", "{season}/players/player/"),
    *get(ANYONE, "/", "api/v1/recurrences/{series}/", "api/v1/recurrences/{series}/editions/"),
    *post(ACCOUNTS, "/api/v1/recurrences/{series}/regular/", method="PUT"),
    *post(ACCOUNTS, "/api/v1/recurrences/{series}/regular/", method="DELETE"),
    *get(ANYONE, "/tournaments/series/{series}/"),
    *post(PEOPLE, "/tournaments/{coming}/every-edition/", intent="start"),
    *both(ORGANISERS, "/organise/seasons/new/"),
    *both(MANAGERS, "/organise/seasons/{season}/", "", "settings/", "end/"),
]

PAGES = [
    *get(ANYONE, "/", "", "healthz", "manifest.webmanifest", "service-worker.js", "offline/"),
    *get(ANYONE, "/metrics"),  # from this machine
    *get(NOBODY, "/", "demo/guessed/"),
    *get(ANYONE, "/", "play/", "play/watch/", "rules/", "rules/fair-play/", "rules/{game}/"),
    *get(ANYONE, "/", "ratings/", "ratings/{game}/", "ratings/{game}/luck/", "players/player/", "players/robo/"),
    *get(ANYONE, "/", "players/player/records.jsonl", "tournaments/{event}/records.jsonl"),
    *get(MANAGERS, "/tournaments/{draft}/records.jsonl"),
    *get(PEOPLE, "/", "turns/", "turns/finished/"),
    *get(ANYONE, "/play/{game}/estimate/"),
    *both(PEOPLE, "/play/{game}/"),
    *post(PEOPLE, "/play/{game}/practice/"),
    *get(ANYONE, "/", "play/open/", "players/"),
    *get(PEOPLE, "/queue/", "", "news/"),
    *both(PEOPLE, "/queue/{game}/", pace="daily"),
    *post(PEOPLE, "/queue/{game}/", "leave/", "house-bots/"),
    *get(ANYONE, "/matches/", "{match}/", "{waiting}/", "{finished}/", "{match}/replay/", "{finished}/replay/"),
    *post(SEATED & PEOPLE, "/matches/{match}/", intent="resign"),
    *post(SEATED & PEOPLE, "/matches/{match}/", intent="orders"),
    *post(SEATED & PEOPLE, "/matches/{match}/", intent="cancel_orders"),
    *post(SEATED & PEOPLE, "/matches/{match}/", turn="1", card="1"),
    *post(SEATED & PEOPLE, "/matches/{match}/talk/", phrase="good_luck"),
    *post(SEATED & PEOPLE, "/matches/{waiting}/", intent="accept"),
    *post(SEATED & PEOPLE | STAFF, "/matches/{waiting}/", intent="decline"),
    *post(PEOPLE, "/matches/{waiting}/", intent="leave"),  # it does nothing for those with no seat
    *post(SEATED & PEOPLE, "/matches/{finished}/", intent="rematch"),
    # Bots and tokens
    *get(ANYONE, "/bots/", "", "starter_bot.py", "api/", "api/{game}/"),
    *both(PEOPLE, "/bots/mine/", name="second"),
    *get(OWNER, "/bots/mine/robo/"),
    *post(OWNER, "/bots/", "mine/robo/retire/", "tokens/robo/", "tokens/robo/{token}/revoke/", name="laptop"),
    *post({"player"}, "/bots/tokens/player/", name="laptop"),
    # Tournaments
    *get(ANYONE, "/tournaments/", "", "calendar/{calendar}.ics", "{coming}/"),
    *get(NOBODY, "/tournaments/calendar/guessed.ics"),
    *post(PEOPLE, "/tournaments/calendar/", replacing=""),
    *get(ANYONE, "/tournaments/{event}/", "", "entrants/", "rounds/", "rounds/1/1/", "tables/{table}/"),
    *get(ANYONE, "/tournaments/{knockout}/bracket/"),
    *get({"player"}, "/tournaments/{duplicate}/deals/{played_deal}/"),
    *get(NOBODY, "/tournaments/{duplicate}/deals/{open_deal}/"),
    *get(ANYONE, "/tournaments/{event}/", "standings/", "standings/{entry}/", "log/", "standings.csv", "results.json"),
    *get(MANAGERS, "/tournaments/{draft}/", "", "entrants/", "rounds/", "standings/", "log/", "standings.json"),
    *post(PEOPLE, "/tournaments/{coming}/", "enter/", "check-in/", bot="", invitation=""),
    *both(PEOPLE, "/tournaments/{coming}/withdraw/", bot=""),
    *post(MANAGERS, "/tournaments/{draft}/enter/"),
    *get(ANYONE, "/daily/", "", "{game}/"),
    *both(PEOPLE, "/daily/{game}/play/"),
    *get(PEOPLE, "/daily/switch/"),  # it only leads to the page that has the switch
    *post(STAFF, "/daily/switch/", on="no"),
    # Organising
    *get(ORGANISERS, "/organise/"),
    *both(ORGANISERS, "/organise/new/"),
    *both(ORGANISERS, "/ratings/uploads/"),
    *both({"organiser"}, "/ratings/uploads/{upload}/"),
    *both(MANAGERS, "/organise/matches/{match}/"),
    *both(STAFF, "/organise/matches/{own_match}/"),
    *get(MANAGERS, "/organise/{event}/", "", "entrants/", "matches/", "log/"),
    *both(MANAGERS, "/organise/{coming}/", "settings/", "roster/"),
    *get(MANAGERS, "/organise/{event}/", "draft/", *(f"{act}/" for act in ACTS)),
    *post(MANAGERS, "/organise/{event}/", "draft/", "cancel/", reason="Why not"),
    # Blocks, reports to staff, and bans
    *both(PEOPLE, "/players/rival/block/", intent="block"),
    *both(PEOPLE, "/", "players/rival/complaint/", "matches/{match}/complaint/", text="Why not"),
    *get(STAFF, "/cases/"),
    *both(STAFF, "/cases/{case}/", note="Why not"),
    *both(STAFF, "/players/player/ban/", reason="Why not", void="{finished}"),
    *post(STAFF, "/players/player/ban/", intent="lift"),
    # One's own account
    *both(PEOPLE, "/", "accounts/settings/", "accounts/close/", "notices/"),
    *post(PEOPLE, "/accounts/", "vacation/", "export/", days="1"),
    *post(PEOPLE, "/notices/push/", "on/", "off/", endpoint="none"),
    *post(ANYONE, "/notices/seen/", about="none"),
    *post(ANYONE, "/i18n/setlang/", language="th", next="/"),
    *both(ANYONE, "/notices/unsubscribe/{unsubscribe}/"),
    *both(NOBODY, "/", "notices/unsubscribe/guessed/", "accounts/first-admin/guessed/"),
    *both(ANYONE, "/accounts/", "login/", "logout/", "signup/", "password/reset/", "password/reset/key/1-guessed/"),
    *both(ANYONE, "/accounts/confirm-email/{confirmation}/"),
    *get(ANYONE, "/accounts/", "inactive/", "confirm-email/", "password/reset/done/", "password/reset/key/done/"),
    *both(PEOPLE, "/accounts/", "email/", "password/change/", "password/set/", "reauthenticate/"),
    *both(PEOPLE, "/accounts/", "reauthenticate/code/", "reauthenticate/code/confirm/"),
    *both(ANYONE, "/accounts/login/code/confirm/"),  # not in use: it leads to the sign-in page
]

ADMIN = [
    *get(STAFF, "/admin/", "", "login/", "games/", "jsi18n/", "password_change/done/"),
    *get(STAFF, "/admin/ratings/ledger/{game}/results.csv"),
    *get(STAFF, "/admin/r/{match_type}/{match}/"),
    *get(NOBODY, "/admin/", "autocomplete/", "games/livematch/"),
    *both(STAFF, "/admin/password_change/"),
    *post(ANYONE, "/admin/logout/"),  # it only redirects those who are not staff
    *both(STAFF, "/admin/notifications/letter/"),
    *both(STAFF, "/admin/notifications/announcement/", text="Hello"),
    *get(STAFF, "/admin/notifications/chat/", "", "{chat}/", "{chat}/history/"),
    *both(STAFF, "/admin/notifications/chat/", "add/", "{chat}/change/", "{chat}/log/", "{chat}/delete/"),
    *admin_of("tournaments/tournament", "{event}", add=STAFF),
    *admin_of("tournaments/entry", "{entry}"),
    *admin_of("games/match", "{match}"),
    *admin_of("accounts/user", "{user}", change=STAFF),
    *admin_of("accounts/admission", "{admission}", change=STAFF),
    *admin_of("foundation/siteidentity", "{identity}", change=STAFF),
    *admin_of("ratings/import", "{import}", add=STAFF, change=STAFF),
    *admin_of("ratings/ledger", "{game}", change=STAFF),
    *admin_of("ratings/player", "{name}", change=STAFF),
    *admin_of("ratings/result", "{result}", change=STAFF),
]


def rows_for(places):
    def filled(value):
        return value.format_map(places) if isinstance(value, str) else value

    return [
        row._replace(path=filled(row.path), body=row.body and {name: filled(one) for name, one in row.body.items()})
        for row in (*API, *IN_PERSON, *SEASONS, *PAGES, *ADMIN)
    ]
