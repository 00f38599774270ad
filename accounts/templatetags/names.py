from django import template
from django.template.defaultfilters import stringfilter

from accounts.names import display_name

register = template.Library()
register.filter("display_name", stringfilter(display_name))
