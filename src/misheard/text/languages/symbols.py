"""The units, currencies and scales that a figure can have, for every language.

English, Chinese and Japanese have their names here, the usual one first. Other languages get
theirs from Unicode's CLDR. Where a cell is empty, that symbol is not read. A symbol that is its
own usual name is too doubtful to rewrite, and meets its other names only through readings.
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
    Measure("m", "length/meter", "m|meters", zh="m|米", ja="m|メートル"),
    Measure("cm", "length/centimeter", "centimeters", "厘米|公分", "センチメートル|センチ"),
    Measure("mm", "length/millimeter", "millimeters", "毫米", "ミリメートル|ミリ"),
    Measure("nm", "length/nanometer", "nanometers", "纳米", "ナノメートル"),
    Measure("mi", "length/mile", "mi|miles"),
    Measure("ft", en="feet", zh="英尺", ja="フィート"),
    Measure("km2", "area/square-kilometer", zh="平方公里|平方千米", ja="平方キロメートル|平方キロ"),
    Measure("m2", "area/square-meter", "m2|square meters", "平方米|平米", "平方メートル|平米"),
    Measure("ha", "area/hectare", "ha|hectares", zh="公顷", ja="ヘクタール"),
    Measure("m3", "volume/cubic-meter", zh="立方米", ja="立方メートル"),
    Measure("l", "volume/liter", "l|liters", zh="l|升", ja="l|リットル"),
    Measure("dl", "volume/deciliter", "deciliters", "分升", "デシリットル"),
    Measure("ml", "volume/milliliter", "milliliters", "毫升", "ミリリットル|ミリ"),
    Measure("kg", "mass/kilogram", "kilograms", "公斤|千克", "キログラム|キロ"),
    Measure("g", "mass/gram", "g|grams", zh="g|克", ja="g|グラム"),
    Measure("mg", "mass/milligram", "milligrams", "毫克", "ミリグラム|ミリ"),
    Measure("mcg", "mass/microgram", "micrograms", "微克", "マイクログラム"),
    Measure("μg", "mass/microgram", "micrograms", "微克", "マイクログラム"),
    Measure("mmol", en="millimoles", zh="毫摩尔", ja="ミリモル"),
    Measure("mmol/l", "concentr/millimole-per-liter"),
    Measure("meq", en="milliequivalents"),
    Measure("ng", en="nanograms"),
    Measure("iu", en="international units"),
    Measure("bpm", en="beats per minute"),
    Measure("mmhg", "pressure/millimeter-ofhg", "millimeters of mercury", "毫米汞柱"),
    Measure("kcal", "energy/kilocalorie", "kilocalories", "千卡|大卡", "キロカロリー"),
    Measure("lb", "mass/pound", "lb|pounds", zh="磅"),
    Measure("lbs", en="lb|pounds", zh="磅"),
    Measure("oz", "mass/ounce", "ounces", zh="盎司", ja="オンス"),
    Measure("h", "duration/hour", "h|hours", zh="h|小时", ja="h|時間"),
    Measure("hr", en="hr|hours"),
    Measure("hrs", en="hrs|hours"),
    Measure("min", "duration/minute", "min|minutes", zh="min|分钟", ja="min|分"),
    Measure("s", "duration/second", "s|seconds", zh="s|秒", ja="s|秒"),
    Measure("sec", en="sec|seconds"),
    Measure("ms", "duration/millisecond", "ms|milliseconds", zh="毫秒", ja="ミリ秒"),
    Measure("km/h", "speed/kilometer-per-hour"),
    Measure("m/s", "speed/meter-per-second"),
    Measure("mph", "speed/mile-per-hour", "miles per hour"),
    Measure("kph", "speed/kilometer-per-hour", "kilometers per hour"),
    Measure("w", "power/watt", "w|watts", zh="w|瓦", ja="w|ワット"),
    Measure("kw", "power/kilowatt", "kilowatts", "千瓦", "キロワット"),
    Measure("kwh", "energy/kilowatt-hour", "kwh|kilowatt hours", "千瓦时", "キロワット時"),
    Measure("v", "electric/volt", "v|volts", zh="v|伏", ja="v|ボルト"),
    Measure("hz", "frequency/hertz", "hertz", "赫兹", "ヘルツ"),
    Measure("khz", "frequency/kilohertz", "kilohertz", "千赫兹|千赫", "キロヘルツ"),
    Measure("mhz", "frequency/megahertz", "megahertz", "兆赫兹|兆赫", "メガヘルツ"),
    Measure("ghz", "frequency/gigahertz", "gigahertz", "吉赫兹|吉赫", "ギガヘルツ"),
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
    Measure("rs", "INR"),
    Measure("रु", "INR"),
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
# What a rate may be "per", besides a unit.
PERIODS = ("day", "week", "month", "year")
SCALES = [
    Scale(3, "thousand", after_currency="k"),
    Scale(4, zh="万", ja="万"),
    Scale(5, "lakh"),
    Scale(6, "million", after_currency="m", after_figure="mn"),
    Scale(7, "crore", after_figure="cr"),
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
