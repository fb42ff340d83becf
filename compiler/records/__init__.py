"""The run folder, read as typed values. Nothing here writes."""

from rsbuild.compiler.records.claims import Binding, ClaimRecord, Verdict, claim_words, verdict_basis
from rsbuild.compiler.records.folder import Manifest, Records, read_manifest, read_passport, read_records
from rsbuild.compiler.records.outline import document_parts
from rsbuild.compiler.records.passport import Answer, Passport
from rsbuild.compiler.records.sources import SOURCE_STATUSES, SourceRecord

__all__ = [
    "SOURCE_STATUSES",
    "Answer",
    "Binding",
    "ClaimRecord",
    "Manifest",
    "Passport",
    "Records",
    "SourceRecord",
    "Verdict",
    "claim_words",
    "document_parts",
    "read_manifest",
    "read_passport",
    "read_records",
    "verdict_basis",
]
