"""The search: it combines the paraphrasers' steps, guided by the model, within a budget."""

from collections.abc import Sequence
from dataclasses import replace

from advsup.attacks.protocol import Attack
from advsup.attacks.questions import Questions
from advsup.attacks.search.requests import serve
from advsup.attacks.search.strategy import ExampleSearch
from advsup.attacks.trial import Trial


class Search(Attack):
    rows_at_once = 64

    def try_candidates(self, trials: Sequence[Trial], questions: Questions) -> None:
        pipeline = self.search_pipeline
        rewriters = [one for one in self.paraphrasers if one.follows_templates]
        offered = pipeline.every([trial.outcome.text for trial in trials])
        searches = [
            ExampleSearch(trial, trial.own(candidates), self.settings).run()
            for trial, candidates in zip(trials, offered, strict=True)
        ]
        rewrite = replace(pipeline, paraphrasers=rewriters).every
        serve(searches, {"ask": questions.ask, "check": self.check.check, "rewrite": rewrite})
