"""What the API takes."""

from typing import Annotated

from fastapi import UploadFile
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from biosift.answers.question import QuestionType
from biosift.files.decoding import is_valid
from biosift.formats.writers import FORMATS
from biosift.web import limits


def _unicode(text: str) -> str:
    if not is_valid(text):
        raise ValueError("it holds half a character (a lone surrogate)")
    return text


Unicode = Annotated[str, AfterValidator(_unicode)]
Name = Annotated[str, Field(max_length=200)]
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


class Upload(_Body):
    """Files in any input format. The options are those of `biosift triggers`."""

    files: list[UploadFile] = Field(min_length=1, max_length=limits.FILES)
    source_format: Name = Field("", description="The input format. Told from the content if empty.")
    encoding: Name = ""
    id_column: Name = ""
    title_column: Name = ""
    abstract_column: Name = ""


class LibraryUpload(Upload):
    triggers: bool = Field(True, description="False indexes the text alone.")


class Conversion(Upload):
    to: OutputFormat


class Search(_Body):
    words: str = Field("", description="A sentence must hold them all.")
    type: list[Name] = Field([], max_length=200, description="It must hold one of these events.")
    year: str = Field("", description="As in 2020, 2018-2022 or 2020-.")


class SearchPage(Search):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(50, ge=1, le=limits.PAGE)


class SearchDownload(Search):
    to: OutputFormat
