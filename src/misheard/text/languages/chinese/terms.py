"""The Chinese words that carry a value or an answer, in simplified characters."""

from collections.abc import Iterator

from misheard.text.languages.number_terms import Term, listed, measures

AFFIRMATIONS = frozenset("是 对 好 有 是的 对的 好的".split())
REFUSALS = frozenset("不 否 不是 不对 没有".split())
OPPOSITES = """
    左|右 前|后 上|下 内|外 里|外 东|西 南|北 高|低 多|少 大|小 长|短 快|慢 早|晚 冷|热 好|坏
    对|错 真|假 阴|阳 正|负 良|恶 急|慢 买|卖 开|关 增|减 加|减 升|降 涨|跌 存|取 进|出 入|出
    输|赢 盈|亏 借|还 昨|明 增加|减少 上升|下降 上涨|下跌 提高|降低 开始|停止 成功|失败
    同意|拒绝 接受|拒绝 支持|反对 正确|错误 收入|支出 开通|关闭 打开|关闭 确认|取消
""".split()

_ROLES = {
    "currency": "元|块|块钱|圆|人民币|蚊 美元|美金 港元|港币 日元 角|毛",
    "unit": "度|摄氏度 分钟|分 秒|秒钟 小时|个小时 天 周|星期|个星期 个月 岁 斤 吨 亩 倍 个百分点",
    "leading_unit": "百分之 千分之",
    "counter": "个 次 人 位 名 件 张 台 片 粒 颗 支 瓶 家 条 只 本 辆 套 笔 份 层 股 场 届 项 种",
    "sign": "负|零下 第",
    "link": "到 至 比 分之 每",
    "weekday": " ".join(f"星期{day}|周{day}|礼拜{day}" for day in "一二三四五六")
    + " 星期日|星期天|周日|礼拜天",
    "after_year": "年",
    "after_month": "月|月份",
    "after_day": "日 号",
    "clock": "点钟",
    "doubtful_clock": "点 时",
    "part_of_day": "上午|早上|早晨 中午 下午 晚上 凌晨",
    "part_of_hour": "半",
    "no_number": "万一 十分 千万 万万 一块儿 一度 百度 零件 一五一十 七七八八 三三两两 千千万万",
}


def chinese_terms() -> Iterator[Term]:
    yield from listed(_ROLES)
    yield from measures("zh")
