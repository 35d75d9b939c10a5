import random

import cn2an
import pytest
from equivalence import check_row, rows

import misheard

TABLE = """
他看著妳說甚麼 = 他看着你说什么
顯著的程序 = 显著的程序
2个人 = 两个人 = 二个人
第2名 = 第二名
12月2日 = 十二月二日 = 十二月二号
2200元 = 两千两百元 = 二千二百元 = 两千二元
15000 = 一万五千 = 一万五 = 1.5万 = 一点五万 = 15,000
22000 = 2.2万 = 两万二
110人 = 一百一十人
3.14 = 三点一四
2.5米 = 两点五米 = 二点五米
3亿5000万 = 三亿五千万
2019年 = 二零一九年 = 二〇一九年 = 2019 年 = 二零 一九 年
2008年 = 二零零八年 = 两千零八年
2000年 = 两千年 = 二零零零年
98年 = 九八年
30年 = 三十年
5000年历史 = 五千年历史
80年代的90后 = 八十年代的九零后
2019-03-05 = 2019/3/5 = 2019年03月05日 = 二零一九年三月五日
10:30 = 十点三十分 = 十点三十 = 十点半 = 10点30分
8:05 = 八点零五分
2:00 = 两点
比分是3:2 = 比分是三比二
100% = 百分之百 = 百分之一百
3.5% = 百分之三点五
-5% = 负百分之五 = 百分之负五
1/3 = 三分之一
1/2 = 二分之一
3-5天 = 三到五天 = 三至五天 = 3~5天
-5度 = 零下五度 = 负五度
25℃ = 二十五摄氏度
5kg = 五公斤
¥100 = 100元 = 一百元 = 一百块钱
3.5元 = 三点五元 = 三块五 = 三块五毛
$5万 = 五万美元
302房间 = 三零二房间
拨打110 = 拨打幺幺零 = 拨打一一零
13812345678 = 138-1234-5678 = 幺三八幺二三四五六七八
007 = 零零七
G102次 = g一零二次
iPhone 15 Pro = iPhone十五Pro
呃，我想，嗯，去 = 我想去
这个colour不错 = 这个color不错
他说I don't know = 他说 I do not know
他说I have 2 cats然后走了 = 他说I have two cats然后走了
打开Wi-Fi = 打开wifi
我um想去 = 我想去
以21:19获胜 = 以二十一比十九获胜
2比1 = 二比一
GDP100亿 = GDP一百亿
建国75年 = 建国七十五年
2019至2020年 = 二零一九到二零二零年
3.50元 = 三点五元
85折 = 八五折
100㎡ = 一百平方米
10、20、30 = 十、二十、三十
意味著有 = 意味着有
2、10 ≠ 20
20、3 ≠ 23
100、20 ≠ 120
1.5，2 ≠ 1.52
10呃5 ≠ 15
住二层 ≠ 住两层
嗯 ≠ 呃 ≠ 。
好啊 ≠ 好
金额 ≠ 金
呃逆 ≠ 逆
二月 ≠ 两月
一百两 ≠ 一百二
1，2 ≠ 12
1呃2 ≠ 12
一万五 ≠ 一万零五 ≠ 一万五百
十万一台 ≠ 十万一千台
5元 ≠ 5美元 ≠ 5%
五块蛋糕 ≠ 五元蛋糕
十点半 ≠ 十点五 ≠ 十点
有3个 ≠ 有three个
一点儿 ≠ 一点
"""


@pytest.mark.parametrize("row", rows(TABLE))
def test_row(row):
    check_row(row, "zh")


@pytest.mark.parametrize(
    "text",
    [
        "我们一起去",
        "十分感谢",
        "有一点十分重要",
        "万一下雨千万别去",
        "统一的零食",
        "女儿是老幺",
        "一点半点都没有",
        "独一无二",
        "一五一十",
        "著名的著作",
        "第二个",
        "二次元和二人转",
        "一块一毛不拔",
        "星期二天气好",
    ],
)
def test_ordinary_words_stay_whole(text):
    assert misheard.normalize(text, "zh") == text


def test_spaces_between_words_survive():
    assert (
        misheard.normalize("今年 增長 了 12% 呃 的 2 倍", "zh")
        == "今年 增长 了 百分之十二 的 两 倍"
    )


def test_options():
    assert misheard.cer("呃我去", "我去", normalize="zh", keep_hesitations=True) == 1 / 3
    text = "女儿和混血儿在这儿玩儿一会儿儿歌"
    assert misheard.normalize(text, "zh", remove_erhua=True) == "女儿和混血儿在这玩一会儿歌"


def test_a_numbers_forms_all_match_and_match_no_other_number(thorough):
    rng, values = random.Random(0), {}
    numbers = [
        int("".join(rng.choices("00011223456789", k=rng.randint(1, 12)))) for _ in range(1500)
    ]
    for number in [*numbers, *range(1200)][:: 1 if thorough else 7]:
        decimal = f"{number}.{rng.randint(1, 99)}"
        for value, texts in [
            (number, [f"{number}", f"{number:,}", cn2an.an2cn(number)]),
            (decimal, [decimal, cn2an.an2cn(decimal)]),
            (f"-{number}", [f"-{number}", f"负{cn2an.an2cn(number)}"]),
            (f"{number}%", [f"{number}%", f"百分之{cn2an.an2cn(number)}"]),
        ]:
            normalized = {misheard.normalize(f"一共有{text}人", "zh") for text in texts}
            assert len(normalized) == 1, texts
            assert values.setdefault(normalized.pop(), value) == value


def test_spacing_and_jumbles_change_nothing():
    rng = random.Random(0)
    pieces = "一 二 两 十 百 万 点 分 半 年 月 块 幺 呃 說 第 "
    pieces += "2 05 1998 3.5 10:30 % ¥ - / the a 度 \ud800"
    for _ in range(3000):
        chosen = rng.choices(pieces.split(), k=rng.randint(1, 6))
        text = "".join(chosen)
        spaced = "".join(f"{piece} " if "一" <= piece <= "龥" else piece for piece in chosen)
        tokens = [misheard.align(each, "", normalize="zh").ref for each in (text, spaced)]
        assert tokens[0] == tokens[1] or "-" in text, ascii(text)


@pytest.mark.parametrize(
    ("ref", "hyps"),
    [
        ("每小时八十公里", ["每小时八十一公里", "81km/h", "每小时81公里"]),
        ("百分之二十到三十", ["百分之二十到四十", "20%-40%", "20-40%"]),
        ("十九比十七获胜", ["十九比十八获胜", "19:18获胜", "19-18获胜"]),
        ("身高一米七五", ["身高一米七六", "身高1米76"]),
    ],
)
def test_a_wrong_numeral_is_one_error_however_it_is_written(ref, hyps):
    score = misheard.score([ref] * len(hyps), hyps, normalize="zh")
    assert [each.errors for each in score.utterances] == [1] * len(hyps)
