"""Chinese, Japanese and Thai, which put no spaces between words.

Their text is split into characters, so a name or a listed word is found as a phrase of them.
"""

import re

from reticent.rules.language import traits as t

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HIRAGANA = "\u3041-\u3096"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_THAI = "\u0e01-\u0e5b"
_THAI_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
_SCRIPTS = _HAN + _HIRAGANA + _KATAKANA + _THAI

# A run of katakana is one borrowed word or name, and a Thai letter keeps its marks.
TOKEN = f"[{_KATAKANA}]++|[{_SCRIPTS}][{_THAI_MARKS}]*+"
SPACED_LETTER = rf"[^\W{_SCRIPTS}]"
_WORDS_IN_A_TOKEN = (
    (re.compile(f"[{_KATAKANA}]"), 1.0),
    (re.compile(f"[{_HAN}]"), 0.5),
    (re.compile(f"[{_HIRAGANA}{_THAI}]"), 0.25),
)


def share_of_a_word(token: str) -> float:
    """About how much of a word the token is. Zero in any other script."""
    return next((share for script, share in _WORDS_IN_A_TOKEN if script.match(token)), 0)


FORMS = {
    t.ASKS | t.WH: """怎么 怎麼 怎样 如何 什么 什麼 为什么 為什麼 哪里 哪裡 哪个 多少 是不是 有没有
        能不能 どうやって どうすれば どうして なぜ なんで どこ ทำไม อะไร ยังไง อย่างไร ที่ไหน
        เท่าไหร่ เมื่อไหร่""",
    t.ASKS: """吗 嗎 帮我 幫我 帮忙 请问 請問 请帮 给我 告诉我 救命 ですか ますか 教えて 助けて
        ください お願い ไหม มั้ย หรือเปล่า ช่วย กรุณา""",
    t.FAILED: """不行 没用 不懂 不明白 没明白 わからない 分からない わかりません 動かない ไม่เข้าใจ
        ไม่ได้ผล""",
    t.CONTRAST: "但 可是 不过 でも けど แต่",
    t.THANKS | t.GRATITUDE: """谢谢 謝謝 多谢 多謝 感谢 感謝 谢了 ありがとう どうも サンキュー
        ขอบคุณ ขอบใจ""",
    t.THANKS: "辛苦了 助かりました",
    t.AGREEMENT: """好 好的 嗯 对 收到 明白 懂了 知道了 没问题 はい うん 了解 なるほど わかりました
        分かりました โอเค เข้าใจแล้ว""",
    t.GOODBYE: "再见 再見 拜拜 晚安 さようなら またね おやすみ ลาก่อน",
    t.LAUGHTER: "哈 呵 嘿 嘻 笑 草 あはは はは ふふ ฮ่า",
    t.OPENER | t.GREETING: "你好 您好 大家好 こんにちは こんばんは おはよう สวัสดี",
    t.ROOM: "大家 大家好 有人 各位 誰か みなさん มีใคร",
    t.GLUE: """你 您 了 啊 啦 呀 哦 太 非常 ございます ございました です 本当に ね よ さん ครับ ค่ะ คะ
        นะ มาก ๆ""",
    t.SUBJECT | t.GLUE: "你 您 我",
    t.DISMISSAL | t.HUSH: "闭嘴 閉嘴 别说了 黙れ 黙って หุบปาก",
    # Beside a name, these show that it is spoken of: 跟小明, 小明的.
    t.ABOUT: "跟 和 关于 關於 กับ ของ",
    t.ABOUT_THE_LAST: "的 の が を",
}

LEMMAS: dict[int, str] = {}
