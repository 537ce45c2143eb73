"""`advsup augment`: it retrains the model if it can, and else only writes the augmented file."""

from collections.abc import Sequence

from advsup.attacks.data import AttackData
from advsup.attacks.running import choose_attack
from advsup.errors import AdvsupError
from advsup.paraphrase.protocol import Paraphraser
from advsup.progress import notify
from advsup.retraining.augmented_file import AugmentRun
from advsup.retraining.before_after import BeforeAndAfter
from advsup.retraining.chosen_trainer import can_train
from advsup.retraining.data_only import augment_data
from advsup.retraining.pickling import pickle_output
from advsup.retraining.settings import AugmentSettings
from advsup.runs.loop import Executor
from advsup.validity.loading import load_check


def augment(
    settings: AugmentSettings,
    data: AttackData,
    paraphrasers: Sequence[Paraphraser],
    executor: Executor | None,
    started: float,
) -> AugmentRun:
    needs_no_model = settings.data_only or settings.is_new_bilstm
    original = None if needs_no_model else settings.load_model()
    pickle_to = pickle_output(original, settings.save_model) if settings.save_model else None
    attack = choose_attack(data, paraphrasers, load_check(settings.check))
    if settings.context_column and not settings.data_only:
        raise AdvsupError("A model of pairs is not retrained here. Add --data-only for the rows.")
    if settings.multi_label and needs_no_model and not settings.data_only:
        raise AdvsupError("The BiLSTM gives one label. Give your own --model, or add --data-only.")
    if original and not can_train(original):
        notify(
            f"{original.name} is not the BiLSTM, a scikit-learn pipeline that can be cloned, "
            "or a transformers model, so it is not retrained. Train it on the augmented file."
        )
    if settings.data_only or (original and not can_train(original)):
        searched = (original or settings.load_model()) if settings.budget else None
        return augment_data(settings, data, attack, searched, executor, started)
    if executor and settings.budget:
        raise AdvsupError(
            "With a budget, augment searches against a model that it trains in this process, so "
            "it cannot use a cluster. Add --effort paper, or --data-only and a model to search."
        )
    return BeforeAndAfter(settings, data, attack, original).carry_out(pickle_to, executor, started)
