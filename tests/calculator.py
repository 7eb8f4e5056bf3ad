"""Work out printed arithmetic as a reader would: from the text alone."""

import re
from decimal import Decimal

from mdp_ui.text.markup import plain

NUMBER = r"−?\d+(?:\.\d+)?(?:e−?\d+)?"
_POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SUM = r"[−(\d](?:[\d.+×/()−V ⁰¹²³⁴⁵⁶⁷⁸⁹]|e(?=[−\d]))*"


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def calculate(text, unknown=None):
    text = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + power[0].translate(_POWERS), text)
    text = re.sub(r"(?<=[\d)]) (?=[(V])", " * ", text)
    return eval(text.replace("−", "-").replace("×", "*"), {"V": unknown})


def rounds_to(value, printed):
    unit = 10.0 ** Decimal(printed.replace("−", "-")).as_tuple().exponent
    return abs(value - number(printed)) <= 0.50001 * unit


def sums(markup):
    """(sum, printed result) for each one in a sentence, or in a table's last two columns."""
    markup = re.sub(r"</td><td[^>]*>(?=((?!<td).)*</tr>)", " = ", markup)
    text = plain(re.sub(r"</(td|th|p)>", "|", markup))
    text = re.sub(r" \[[\d,]+ more terms?\]", "", text)
    for found in re.finditer(rf"(?<=[| ])({_SUM}) = ({NUMBER})(?![\d/e]|[.,]\d| [×+−(V])", text):
        if re.search(r" [×+−/(]", found[1]):
            yield found[1], found[2]


def wrong_sums(markup):
    for written, result in sums(markup):
        if not rounds_to(calculate(written, number(result)), result):
            yield f"{written} = {calculate(written, number(result))}, not {result}"
