"""A chat's replies for one day."""

from reticent.events.evidence import BudgetEvidence, Reason
from reticent.rules.calendar import day_ends_ms
from reticent.rules.chat.case import Case, Verdict


def daily_budget(case: Case) -> Verdict:
    used, ends_ms = case.state.replies_today, case.state.day_ends_ms
    if case.at_ms >= ends_ms:
        used, ends_ms = 0, day_ends_ms(case.at_ms, case.policy.timezone)
    limit = case.settings.budget.replies_per_day
    reason = Reason.DAILY_BUDGET if used >= limit else None
    return Verdict(reason, BudgetEvidence(used, limit, ends_ms))
