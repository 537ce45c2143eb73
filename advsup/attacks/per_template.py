"""The paper's attack: one paraphrase for each of the top-k templates, all asked at once."""

from collections.abc import Sequence

from advsup.attacks.protocol import Attack
from advsup.attacks.questions import Questions
from advsup.attacks.trial import Trial, record_verdict
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.kinds import kind_of


class PerTemplateAttack(Attack):
    def try_candidates(self, trials: Sequence[Trial], questions: Questions) -> None:
        groups = zip(trials, self.candidates(trials), strict=True)
        made = [(trial, candidate) for trial, group in groups for candidate in trial.own(group)]
        answers = questions.ask([(trial.outcome.id, one.text) for trial, one in made])
        for (trial, candidate), answer in zip(made, answers, strict=True):
            if found := trial.answered(candidate, answer):
                found.kind = kind_of(trial.outcome.text, found.text)
                trial.outcome.paraphrases.append(found)

        outcomes = (trial.outcome for trial in trials)
        flips = [(it.text, flip) for it in outcomes for flip in it.flips if flip.verified is None]
        verdicts = self.check.check([(source, flip.text) for source, flip in flips])
        for (_, flip), verdict in zip(flips, verdicts, strict=True):
            record_verdict(flip, verdict)

    def candidates(self, trials: Sequence[Trial]) -> list[list[Candidate]]:
        return self.pipeline([trial.outcome.text for trial in trials])
