import pytest

from tests.rules.language.reading import phrases, read

CALLS = """
小明今天的天气怎么样？ | 附近哪里有药店小明？ | 小明帮我订一张票 | 请问小明这个怎么用 | 小明，在吗
Johnny这个文件怎么打开 | 这个怎么打开Johnny？ | ジョニー明日の天気を教えて | 駅はどこですかジョニー
ジョニーさん、ありがとう | สมพรช่วยแปลให้หน่อย | ร้านยาอยู่ที่ไหนสมพร
"""
MENTIONS = """
@johnny_bot这是什么 | 你好@johnny_bot请问几点了 | @johnny_botこれは何ですか | ขอถาม@johnny_botหน่อย
"""
NO_CALLS = """
@johnny_bot2这是什么 | 我昨天跟小明去了公园 | 小明的回答太长了 | 昨天小明一直没有出现
ジョニーウォーカーはどこですか | ジョニーの返事は長い | Johnnyson在哪里 | 看https://example.org/Johnny
请发到help@johnny_bot.org好吗 | เมื่อวานไปกับสมพร
"""
REQUESTS = """
帮我翻译这句话 | 为什么 | 谢谢，但是怎么删除 | 不明白 | 助けて | この文章を短くしてください
ช่วยเขียนจดหมายให้หน่อย | ทำไม
"""
NOISE = """
谢谢你 | 非常感谢！ | 好的，谢谢 | 太感谢你的帮助了 | 哈哈哈哈哈哈哈哈 | 嗯嗯 | 明白了 | wwww
ありがとうございました | 了解です | ขอบคุณมากครับ | 55555
"""


@pytest.mark.parametrize(
    ("text", "call"),
    [(text, "trigger") for text in phrases(CALLS)]
    + [(text, "mention") for text in phrases(MENTIONS)]
    + [(text, "none") for text in phrases(NO_CALLS)],
)
def test_a_name_needs_no_spaces_around_it(text, call):
    assert read(text).call == call


@pytest.mark.parametrize("text", phrases(REQUESTS))
def test_a_request_needs_no_question_mark(text):
    assert read(f"@johnny_bot {text}").kind == "request"


@pytest.mark.parametrize(
    "text", ["写一首关于秋天的诗", "谢谢，还是打不开", "明日は雨が降るらしい", "วันนี้อากาศร้อนจังเลย"]
)
def test_a_sentence_of_unlisted_words_is_no_noise(text):
    assert read(text).kind != "noise"


@pytest.mark.parametrize("text", phrases(NOISE))
def test_thanks_and_laughter_stay_noise(text):
    assert read(f"@johnny_bot {text}").kind == "noise"


def test_a_question_mark_after_a_link_is_heard():
    assert read("https://example.org/a？").kind == "request"


def test_the_operators_words_are_found_inside_a_sentence():
    assert read("我的路由器怎么重置", {"technical": ("路由器",)}).kind == "technical"
