import pytest

JSON = {"topic": "backup", "message": "Backup done"}


async def test_tags_are_shown_from_a_header_the_query_and_json(http, told):
    await http("/ntfy/backup", data="Backup done", headers={"Tags": "warning, nas"})
    await http("/ntfy/backup?ta=warning,nas", data="Backup done")
    await http("/ntfy", JSON | {"tags": ["warning", "nas"]})

    assert await told() == ["backup (3)\n• ⚠ Backup done ×3\n  #nas"]


@pytest.mark.parametrize("method", ["POST", "PUT"])
async def test_json_goes_to_the_root_and_a_null_is_unset(http, told, method):
    nulls = dict.fromkeys(("title", "priority", "click", "tags", "actions"))
    await http("/", JSON | nulls, method=method)
    await http("/", JSON | {"message": None}, method=method)

    assert await told() == ["backup (2)\n• Backup done\n• triggered"]


async def test_the_link_of_a_view_action_is_shown_and_no_other(http, told):
    actions = [{"action": "view", "url": "https://shop/"}, {"action": "http", "url": "https://k/"}]
    await http("/ntfy", JSON | {"actions": actions})

    assert await told() == ["backup\n• Backup done\n  https://shop/"]
