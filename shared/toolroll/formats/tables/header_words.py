"""What the words of a header say of its column, in the languages whose month names are read."""

import re
from functools import partial

from anyascii import anyascii


def _has(pattern: str, header: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", " ", anyascii(header.replace("#", " number ")))
    return bool(re.search(rf"\b(?:{pattern})\b", " ".join(words.lower().split())))


_BIRTH = (
    r"born|birth\w*|dob|d o b|bday|geb|geburt\w*|geboren|geboorte\w*|naissance|nee? le|nacimiento|nacid[oa]"
    r"|nascita|nat[oa] il|nascimento|\w*urodzenia|narozeni|rozhdeniya"
)
_EXPIRY = (
    r"exp|expir\w*|until|best before|use by|deadline|maturity|renew\w*|ablauf\w*|gultig bis|haltbar\w*"
    r"|echeance|vencim\w*|caducidad|scadenza|validade|verval\w*"
)

is_id = partial(
    _has,
    r"id|ids|\w*number|no|nr|\w*nummer|numero|key|hash|ref|reference|\w*code|sku|ean|upc|gtin|isbn|iban|imei"
    r"|iccid|card|account|tracking|serial|order|invoice|phone|tel",
)
is_money = partial(
    _has,
    r"\w*prices?|costs?|amount|fees?|salary|pay|rent|revenue|sales|balance|budget|gdp|total|\w*preis|betrag"
    r"|kosten|umsatz|prix|montant|precio|importe|prezzo|importo|preco|valor|prijs|bedrag|eur|euros?|usd|gbp",
)
is_measure = partial(
    _has,
    r"kg|g|lbs?|oz|m|cm|mm|km|l|litres?|liters?|weight|mass|length|width|height|depth|distance|volume|area"
    r"|rate|ratio|factor|score|hours|seconds|lat|lon|lng|latitude|longitude|gewicht|poids|peso",
)
is_count = partial(_has, r"qty|quantity|units|count|stock|visitors|to date|per|anzahl|menge")
is_past = partial(
    _has, rf"{_BIRTH}|died|death|married|hired?|joined|since|founded|built|established|eintritt\w*|seit"
)
is_future = partial(_has, rf"{_EXPIRY}|due|ends?|valid to|next|retire\w*|fallig\w*")
is_date = partial(
    _has,
    rf"dates?|\w*datum|fecha|timestamp|datetime|{_BIRTH}|{_EXPIRY}|\w+ed (?:at|on)|^data d[aeio]\w*"
    r"|^(?:data|day|when|month|start|end|created|updated|modified|ordered|shipped|delivered|hired|joined)$",
)
is_date_or_amount = partial(_has, r"^(?:due|paid|sold|received|invoiced|billed)$")
is_birth = partial(_has, _BIRTH)


def is_column_name(text: str) -> bool:
    is_figure = is_money(text) or is_count(text) or _has("age|date|weight|hours", text)
    return is_figure and len(text.split()) == 1


def can_be_summed(header: str) -> bool:
    return is_money(header) or is_count(header) or not (is_id(header) or _has("year|jahr|annee|ano", header))
