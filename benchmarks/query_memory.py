"""Lets Django remember the SQL that it has built, since building it is half of what a random event costs.

Only the building is spared: every statement still goes to the database. A query is known by its recipe, which is the
chain of calls that made it, with their arguments. A query that was made or changed in any other way has no recipe, and
is built as usual. A test shows that an event sends the same statements with and without this.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from typing import Any
from unittest import mock

from django.db.backends.sqlite3.base import SQLiteCursorWrapper
from django.db.models import Expression, F, Model, Q, QuerySet
from django.db.models.sql import Query
from django.db.models.sql.compiler import SQLCompiler

Method = Callable[..., Any]

BUILDERS = ("filter", "exclude", "order_by", "values", "values_list", "select_related", "annotate", "distinct", "defer")
CHANGES_IN_PLACE = ("add_", "set_", "clear_", "combine")
SET_BY_COMPILING = ("select", "klass_info", "annotation_col_map", "col_count", "has_extra_select")
MOST_RECIPES = 50_000


@dataclass(eq=False, slots=True)
class Recipe:
    """What is remembered of one chain of calls."""

    query: Any = None
    row_shape: tuple[Any, ...] = ()
    sql: tuple[str, tuple[Any, ...]] | None = None
    compiler_state: dict[str, Any] = field(default_factory=dict)
    converters: dict[int, Any] | None = None


class UnknownArgument(Exception):
    pass


_recipes: dict[Hashable, Recipe] = {}


@contextmanager
def remembering_queries() -> Iterator[None]:
    wrappers: dict[tuple[type, str], Callable[[Method], Method]] = {}
    for name in dir(Query):
        if name.startswith(CHANGES_IN_PLACE):
            wrappers[Query, name] = _forgetting
    for name in BUILDERS:
        wrappers[QuerySet, name] = _building
    wrappers[QuerySet, "__init__"] = _beginning
    wrappers[QuerySet, "__getitem__"] = _slicing
    wrappers[Query, "clone"] = _cloning
    wrappers[Query, "set_limits"] = _limiting
    wrappers[Query, "exists"] = _asking_if_any
    wrappers[SQLCompiler, "as_sql"] = _compiling
    wrappers[SQLCompiler, "get_converters"] = _converting
    wrappers[SQLiteCursorWrapper, "convert_query"] = _converting_placeholders
    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(Query, "recipe", None, create=True))
        for (owner, name), wrap in wrappers.items():
            if callable(method := getattr(owner, name)):
                patches.enter_context(mock.patch.object(owner, name, wrap(method)))
        patches.callback(_recipes.clear)
        yield


def _recipe(*key: Hashable) -> Recipe:
    recipe = _recipes.get(key)
    if recipe is None:
        if len(_recipes) > MOST_RECIPES:
            _recipes.clear()
        recipe = _recipes[key] = Recipe()
    return recipe


def _key_of(value: Any) -> Hashable:
    if value is None or isinstance(value, (str, int, float, date, timedelta)):
        return type(value), value
    if isinstance(value, (tuple, list, set, frozenset)):
        return tuple(map(_key_of, value))
    if isinstance(value, dict):
        return dict, _key_of(list(value.items()))
    if isinstance(value, Model) and value.pk is not None:
        return type(value), value.pk
    if isinstance(value, Q):
        return Q, value.connector, value.negated, _key_of(value.children)
    if isinstance(value, QuerySet) and (recipe := vars(value.query).get("recipe")):
        return QuerySet, recipe
    if isinstance(value, (F, Expression)) and (arguments := vars(value).get("_constructor_args")):
        return type(value), _key_of(arguments)
    raise UnknownArgument


def _beginning(init: Method) -> Method:
    def begin(rows: Any, model: Any = None, query: Any = None, using: Any = None, hints: Any = None) -> None:
        init(rows, model, query, using, hints)
        if query is None:
            rows._query.recipe = _recipe(model)

    return begin


def _building(method: Method) -> Method:
    def build(rows: Any, /, *args: Any, **kwargs: Any) -> Any:
        if rows.query.recipe is None:
            return method(rows, *args, **kwargs)
        try:
            recipe = _recipe(rows.query.recipe, rows._sticky_filter, method, _key_of(args), _key_of(kwargs))
        except UnknownArgument:
            return method(rows, *args, **kwargs)
        if recipe.query is None:
            built = method(rows, *args, **kwargs)
            recipe.query, recipe.row_shape = built.query, (built._iterable_class, built._fields)
        return _copy_with(rows, recipe)

    return build


def _copy_with(rows: Any, recipe: Recipe) -> Any:
    rows._defer_next_filter = False
    copy = object.__new__(type(rows))
    vars(copy).update(vars(rows), _result_cache=None, _prefetch_done=False, _sticky_filter=False)
    copy._iterable_class, copy._fields = recipe.row_shape
    copy._query = recipe.query.clone()
    copy._query.recipe = recipe
    return copy


def _slicing(get_item: Method) -> Method:
    between = _building(lambda rows, start, stop: get_item(rows, slice(start, stop)))

    def take(rows: Any, index: Any) -> Any:
        if isinstance(index, slice) and index.step is None and rows._result_cache is None:
            return between(rows, index.start, index.stop)
        return get_item(rows, index)

    return take


def _forgetting(method: Method) -> Method:
    def change(query: Any, *args: Any, **kwargs: Any) -> Any:
        query.recipe = None
        return method(query, *args, **kwargs)

    return change


def _cloning(method: Method) -> Method:
    def clone(query: Any) -> Any:
        copy = method(query)
        copy.recipe = None  # Django clones a query in order to change it
        return copy

    return clone


def _limiting(method: Method) -> Method:
    def set_limits(query: Any, low: int | None = None, high: int | None = None) -> None:
        method(query, low, high)
        if query.recipe:
            query.recipe = _recipe(query.recipe, method, low, high)

    return set_limits


def _asking_if_any(method: Method) -> Method:
    def exists(query: Any, limit: bool = True) -> Any:
        if query.recipe is None:
            return method(query, limit)
        recipe = _recipe(query.recipe, method, limit)
        recipe.query = recipe.query or method(query, limit)
        copy = recipe.query.clone()
        copy.recipe = recipe
        return copy

    return exists


def _compiling(method: Method) -> Method:
    def as_sql(compiler: Any, *args: Any, **kwargs: Any) -> Any:
        recipe = compiler.query.recipe
        if recipe is None or args or kwargs:
            return method(compiler, *args, **kwargs)
        if recipe.sql is None:
            recipe.sql = method(compiler)
            recipe.compiler_state = {name: getattr(compiler, name) for name in SET_BY_COMPILING}
        vars(compiler).update(recipe.compiler_state)
        return recipe.sql

    return as_sql


def _converting(method: Method) -> Method:
    def get_converters(compiler: Any, expressions: Any) -> Any:
        recipe = compiler.query.recipe
        if recipe is None:
            return method(compiler, expressions)
        if recipe.converters is None:
            recipe.converters = method(compiler, expressions)
        return recipe.converters

    return get_converters


def _converting_placeholders(method: Method) -> Method:
    @lru_cache(maxsize=5_000)
    def convert(sql: str, param_names: tuple[str, ...] | None) -> Any:
        return method(None, sql, param_names=param_names)

    return lambda cursor, sql, *, param_names=None: convert(sql, param_names and tuple(param_names))
