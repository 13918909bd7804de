"""The public face of question answering."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from threading import Lock
from typing import Self

from biosift.answers.answer import Answer, ExactAnswer
from biosift.answers.models.ideal import Length, ScoredSentences
from biosift.answers.models.network import Network
from biosift.answers.models.question_type import TYPES, detect_type
from biosift.answers.models.spans import MentionPool
from biosift.answers.models.yesno import Votes
from biosift.answers.question import Question, QuestionType, Snippet
from biosift.errors import InputError, ModelError
from biosift.runtime.folder import ModelFolder, ModelName
from biosift.runtime.hardware import Device, offers_cuda, thread_count
from biosift.text.document import Document

MAX_QUESTION = 2_000  # characters
MAX_SNIPPETS = 1_000_000  # characters for one question: some 600 abstracts

_SPAN_TYPES = ("factoid", "list")


class Answerer:
    """Answers a question from snippets. Make one with `load`. Threads may share one."""

    def __init__(
        self, folders: Mapping[str, ModelFolder], threads: int | None, device: Device
    ) -> None:
        self._folders, self._threads, self._device = folders, threads, device
        self._networks: dict[str, Network] = {}
        self._lock = Lock()

    @classmethod
    def load(
        cls,
        *,
        ideal_model: ModelName = "ideal",
        yesno_model: ModelName = "yesno",
        spans_model: ModelName | Mapping[str, ModelName] = "spans",
        threads: int | None = None,
        device: Device = "auto",
    ) -> Self:
        """Choose the models.

        Each is a bundled name, a folder or a hub id, and loads when it is first needed.
        `spans_model` may map "factoid" and "list" to a model each.
        """
        offers_cuda(device)
        if not isinstance(spans_model, Mapping):
            spans_model = dict.fromkeys(_SPAN_TYPES, spans_model)
        if unknown := set(spans_model).difference(_SPAN_TYPES):
            raise InputError(f"A spans model is for factoid or list, not {min(unknown)}.")
        folders = {
            "ideal": ModelFolder.open(ideal_model, "ideal"),
            "yesno": ModelFolder.open(yesno_model, "yesno"),
        }
        for type in _SPAN_TYPES:
            folder = folders[type] = ModelFolder.open(spans_model.get(type, "spans"), "spans")
            if type not in folder.config.recipe["types"]:
                [other] = folder.config.recipe["types"][:1]
                raise ModelError(
                    f"{folder.name} was trained on {other} questions alone. Give it for that type, "
                    f"as spans_model={{{other!r}: ...}}."
                )
        return cls(folders, thread_count(threads), device)

    def answer(
        self,
        question: str,
        snippets: Iterable[str | Snippet | Document],
        *,
        type: QuestionType | None = None,
        sentences: Length = "auto",
        ordered: bool = True,
    ) -> Answer:
        """Answer a question from snippets.

        Without `type`, it is told from the wording. `sentences` is the ideal answer's length.
        The ideal answer favours early snippets, unless `ordered` is false, as it should be for the
        results of a search. With no snippets, the answer is empty and its confidence is 0.
        """
        if sentences != "auto" and not (isinstance(sentences, int) and sentences > 0):
            raise InputError(f'sentences must be "auto", or 1 or more, not {sentences!r}.')
        asked = replace(_question(question, snippets, type), ordered=ordered)
        if not asked.snippets:
            return Answer(question, asked.type, (), "", 0.0, stated=False)
        (exact, is_stated), network = self._exact(asked), self.network("ideal")
        summary = ScoredSentences.collect(network, asked, exact).answer(network.settings, sentences)
        confidence = summary.confidence
        if asked.type != "summary":
            counted = exact if asked.type == "list" else exact[:1]
            confidence = round(sum(each.confidence for each in counted) / (len(counted) or 1), 4)
        ideal, evidence = summary.text, summary.evidence
        return Answer(question, asked.type, exact, ideal, confidence, evidence, is_stated)

    def _exact(self, question: Question) -> tuple[tuple[ExactAnswer, ...], bool]:
        """Return the exact answer, and whether the snippets state it."""
        if question.type == "summary":
            return (), True
        network = self.network(question.type)
        if question.type == "yesno":
            votes = Votes.collect(network, question)
            return votes.answer(network.settings), bool(votes.voters)
        entries = MentionPool.collect(network, question).answer(network.settings)
        return entries, bool(entries)

    def network(self, role: str) -> Network:
        """Return the network for "ideal" or for a type of question, loading it the first time."""
        folder = self._folders[role]
        with self._lock:
            if folder.identity not in self._networks:
                self._networks[folder.identity] = Network.load(folder, self._threads, self._device)
            return self._networks[folder.identity]


def models_by_type(given: Iterable[str]) -> dict[str, str]:
    """Read spans models, each named as TYPE=MODEL or else used for the types that it knows."""
    models: dict[str, str] = {}
    for each in given:
        type, _, name = each.partition("=")
        if name and type.lower() in _SPAN_TYPES:
            models[type.lower()] = name
        else:
            models |= dict.fromkeys(ModelFolder.open(each, "spans").config.recipe["types"], each)
    return models


def _question(
    body: str, snippets: Iterable[str | Snippet | Document], type: QuestionType | None
) -> Question:
    if not isinstance(body, str) or not body.strip():
        raise InputError("The question is empty. Give it as text.")
    if len(body) > MAX_QUESTION:
        raise InputError(f"The question is over {MAX_QUESTION:,} characters long. Shorten it.")
    if type is not None and type not in TYPES:
        raise InputError(f"type must be one of {', '.join(TYPES)}, not {type!r}.")
    found, size = [], 0
    for each in [snippets] if isinstance(snippets, str | Snippet | Document) else snippets:
        if isinstance(each, Document):
            each = Snippet(each.text, each.id)
        elif isinstance(each, str):
            each = Snippet(each)
        elif not isinstance(each, Snippet):
            raise InputError(f"A snippet is a text or a Document, not a {each.__class__.__name__}.")
        found.append(each)
        if (size := size + len(each.text) + 1) > MAX_SNIPPETS:
            raise InputError(
                f"The snippets are over {MAX_SNIPPETS:,} characters long. To answer from many "
                "papers, ask a library of them, which picks the relevant sentences first."
            )
    return Question("", body, type or detect_type(body), tuple(found))
