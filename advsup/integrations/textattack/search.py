"""Searches in one step, which is all that a sentence-level attack needs."""

from textattack.goal_function_results import GoalFunctionResult, GoalFunctionResultStatus
from textattack.search_methods import SearchMethod


class OneStepSearch(SearchMethod):
    """Transforms the source once, asks about every candidate together, and returns the best."""

    def perform_search(self, initial_result: GoalFunctionResult) -> GoalFunctionResult:
        source = initial_result.attacked_text
        candidates = self.get_transformations(source, original_text=source)
        results, _ = self.get_goal_results(candidates)
        return max(results, key=_merit, default=initial_result)

    @property
    def is_black_box(self) -> bool:
        return True


def _merit(result: GoalFunctionResult) -> tuple[bool, float]:
    # With three or more classes, the highest score need not be one that changes the label.
    return result.goal_status == GoalFunctionResultStatus.SUCCEEDED, float(result.score)
