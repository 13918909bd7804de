"""What the API takes."""

from typing import Annotated

from fastapi import UploadFile
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from biosift.answers.question import QuestionType
from biosift.files.decoding import is_valid
from biosift.formats.writers import FORMATS
from biosift.formats.writers.relations import FORMATS as RELATION_FORMATS
from biosift.library import reply_files
from biosift.text.annotations import Effect
from biosift.web import limits


def _unicode(text: str) -> str:
    if not is_valid(text):
        raise ValueError("it holds half a character (a lone surrogate)")
    return text


Unicode = Annotated[str, AfterValidator(_unicode)]
Name = Annotated[str, Field(max_length=200)]
Several = Annotated[list[Name], Field(max_length=200)]
Score = Annotated[float, Field(ge=0, le=1, description="Leave out what scores below this.")]
Years = Annotated[str, Field(description="As in 2020, 2018-2022 or 2020-.")]
OutputFormat = Annotated[str, Field(description=f"One of {', '.join(FORMATS)}.", max_length=200)]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt option must not pass for the default


class Text(_Body):
    text: Unicode = Field(examples=["VEGF induces angiogenesis."])
    id: Unicode = Field("text", min_length=1)


class QuestionBody(_Body):
    question: str = Field(examples=["What does imatinib inhibit?"])
    type: QuestionType | None = Field(None, description="Told from the wording if left out.")
    decline: bool = Field(True, description="False answers even if no sentence matches well.")


class AnswerDownload(QuestionBody):
    to: Name = Field(description=f"One of {', '.join(reply_files.FORMATS)}.")


class Upload(_Body):
    """Files in any input format, with the options of `biosift.read`."""

    files: list[UploadFile] = Field(min_length=1, max_length=limits.FILES)
    source_format: Name = Field("", description="The format, if the content does not tell it.")
    encoding: Name = ""
    id_column: Name = ""
    title_column: Name = ""
    abstract_column: Name = ""


class LibraryUpload(Upload):
    triggers: bool = Field(True, description="False indexes the text alone, with no model.")


class ReadUpload(Upload):
    distinct: bool = Field(False, description="Count a paper once if several records hold it.")


class Conversion(Upload):
    to: OutputFormat
    type: Several = Field([], description="Keep only these event types.")
    match: Several = Field([], description="Keep only sentences with one of these words.")
    min_score: Score = 0.0


class _Paged(_Body):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(50, ge=1, le=limits.PAGE)


class Search(_Body):
    words: str = Field("", description="A sentence must hold them all.")
    entity: Several = Field([], description="It must mention each of these, by any synonym.")
    type: Several = Field([], description="It must hold one of these events.")
    year: Years = ""
    min_score: Score = 0.0


class SearchPage(Search, _Paged):
    pass


class SearchDownload(Search):
    to: OutputFormat
    events: bool = Field(False, description="Write whole events, and not triggers alone.")


class PaperPage(_Paged):
    words: str = Field("", description="An id, a PMID or a DOI, or words that a paper must hold.")


class Prefix(_Body):
    prefix: Name = ""
    limit: int = Field(10, ge=1, le=limits.PAGE)


class Relations(_Body):
    """Every condition must hold. One that is repeated is met by any of its values."""

    agent: Several = []
    target: Several = []
    entity: Several = Field([], description="The agent or the target.")
    effect: list[Effect] = Field([], max_length=200)
    aspect: Several = []
    species: Several = []
    year: Years = ""
    min_score: Score = 0.0
    negated: bool = Field(True, description="False leaves out what is negated.")
    speculated: bool = Field(True, description="False leaves out what is speculated.")


class RelationPage(Relations, _Paged):
    pass


class RelationDownload(Relations):
    to: Name = Field(description=f"One of {', '.join(RELATION_FORMATS)}.")
    group: bool = Field(False, description="Give a row for each agent, effect and target.")
