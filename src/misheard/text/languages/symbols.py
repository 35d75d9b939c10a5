"""The units, currencies and scales that a figure can have, for every language.

English, Chinese and Japanese have their names here, the usual one first. Other languages get
theirs from Unicode's CLDR. Where a cell is empty, that symbol is not read.
"""

from typing import NamedTuple


class Measure(NamedTuple):
    """A symbol in lower case; CLDR's name for it, or a currency's code; and its spoken names."""

    symbol: str
    cldr: str = ""
    en: str = ""
    zh: str = ""
    ja: str = ""


class Scale(NamedTuple):
    """A power of ten, its name in each language that has one, and English abbreviations of it."""

    power: int
    en: str = ""
    zh: str = ""
    ja: str = ""
    after_currency: str = ""
    after_figure: str = ""


UNITS = [
    Measure("%", "concentr/percent"),
    Measure("‰", "concentr/permille"),
    Measure("°c", "temperature/celsius", zh="摄氏度|度", ja="度"),
    Measure("°f", "temperature/fahrenheit", zh="华氏度"),
    Measure("°", "angle/degree", zh="度", ja="度"),
    Measure("km", "length/kilometer", "kilometers", "公里|千米", "キロメートル|キロ"),
    Measure("m", "length/meter", zh="m|米", ja="m|メートル"),
    Measure("cm", "length/centimeter", "centimeters", "厘米", "センチメートル|センチ"),
    Measure("mm", "length/millimeter", "millimeters", "毫米", "ミリメートル|ミリ"),
    Measure("mi", "length/mile"),
    Measure("ft", en="feet"),
    Measure("km2", "area/square-kilometer"),
    Measure("m2", "area/square-meter", zh="平方米"),
    Measure("ha", "area/hectare"),
    Measure("m3", "volume/cubic-meter"),
    Measure("l", "volume/liter"),
    Measure("ml", "volume/milliliter", "milliliters", "毫升"),
    Measure("kg", "mass/kilogram", "kilograms", "公斤|千克", "キログラム|キロ"),
    Measure("g", "mass/gram", zh="g|克", ja="g|グラム"),
    Measure("mg", "mass/milligram", "milligrams", "毫克"),
    Measure("lb", en="pounds"),
    Measure("lbs", en="pounds"),
    Measure("oz", en="ounces"),
    Measure("h", "duration/hour"),
    Measure("min", "duration/minute"),
    Measure("s", "duration/second"),
    Measure("km/h", "speed/kilometer-per-hour"),
    Measure("m/s", "speed/meter-per-second"),
    Measure("mph", "speed/mile-per-hour", "miles per hour"),
    Measure("kw", "power/kilowatt"),
    Measure("kwh", "energy/kilowatt-hour"),
    Measure("hz", "frequency/hertz", "hertz"),
    Measure("ghz", "frequency/gigahertz"),
    Measure("kb", en="kilobytes"),
    Measure("mb", en="megabytes"),
    Measure("gb", "digital/gigabyte", "gigabytes"),
    Measure("tb", en="terabytes"),
]
CURRENCIES = [
    Measure("$", "USD", "dollars", "美元", "ドル"),
    Measure("€", "EUR", "euros", "欧元", "ユーロ"),
    Measure("£", "GBP", "pounds", "英镑", "ポンド"),
    Measure("¥", "JPY", "yen", "元|块", "円"),
    Measure("₹", "INR", "rupees"),
    Measure("₽", "RUB"),
    Measure("₩", "KRW"),
    Measure("₺", "TRY"),
    Measure("₪", "ILS"),
    Measure("₫", "VND"),
    Measure("₴", "UAH"),
    Measure("฿", "THB"),
    Measure("r$", "BRL"),
    Measure("us$", "USD"),
]
SCALES = [
    Scale(3, "thousand", after_currency="k"),
    Scale(4, zh="万", ja="万"),
    Scale(6, "million", after_currency="m", after_figure="mn"),
    Scale(8, zh="亿", ja="億"),
    Scale(9, "billion", after_currency="b", after_figure="bn"),
    Scale(12, "trillion", "万亿", "兆"),
]


def names_in(language: str, measures: list[Measure]) -> dict[str, list[str]]:
    """The names of each symbol that has any in this column."""
    cells = {each.symbol: getattr(each, language) for each in measures}
    return {symbol: cell.split("|") for symbol, cell in cells.items() if cell}


def usual_names(language: str, measures: list[Measure]) -> dict[str, str]:
    """The name that each symbol is rewritten as. One that is too doubtful stays as it is."""
    found = names_in(language, measures)
    return {symbol: names[0] for symbol, names in found.items() if names[0] != symbol}
